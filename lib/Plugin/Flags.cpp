#include "Plugin/Flags.h"
#include "Compat/HostOptions.h"
#include "Compat/Release.h"
#include "Support/Diagnostics.h"
#include "Support/OptionTable.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/CodeGen/RegAllocPriorityAdvisor.h"

using namespace llvm;
using namespace passport;

/// The kind of flag that holds a field of type T.
template <typename T>
using FlagFor = std::conditional_t<std::is_same_v<T, std::vector<std::string>>,
                                   cl::list<std::string>, cl::opt<T>>;

template <typename T>
static cl::Option *makeFlag(const OptionInfo &Info,
                            cl::OptionCategory &Category, T *) {
  if constexpr (std::is_same_v<T, std::optional<AdvisorMode>>)
    llvm_unreachable("LLVM declares the modes");
  else
    return new FlagFor<T>(StringRef(Info.Name), cl::cat(Category),
                          cl::value_desc(Info.ValueName), cl::desc(Info.Help),
                          Info.Help.empty() ? cl::Hidden : cl::NotHidden);
}

void passport::registerFlags() {
  static cl::OptionCategory Category("Passport options");
  static std::vector<std::unique_ptr<cl::Option>> Flags;
  Options Types;
  for (const OptionInfo &Info : getOptionTable())
    if (!(Info.Traits & OptionInfo::Foreign) &&
        !cl::getRegisteredOptions().count(Info.Name))
      Flags.emplace_back(std::visit(
          [&](auto *Field) { return makeFlag(Info, Category, Field); },
          Info.In ? Info.In(Types) : &Types.Search));
  // llc's own -enable-new-pm cannot emit code.
  compat::divertNewPMFlag(cl::getRegisteredOptions().lookup("passport-new-pm"));
}

bool passport::asksBeyondManager() {
  return any_of(getOptionTable(), [](const OptionInfo &Info) {
    return !(Info.Traits & OptionInfo::ChoosesManager) &&
           compat::findGivenOption(Info.Name);
  });
}

/// The command line wins over the variable.
static Error applyVariable() {
  const std::vector<std::string> Words = readVariable();
  SmallVector<std::pair<cl::Option *, StringRef>> Wanted;
  for (StringRef Word : Words) {
    auto [Name, Value] = Word.ltrim('-').split('=');
    cl::Option *Flag = cl::getRegisteredOptions().lookup(Name);
    if (!Flag || !findOption(Name) || hasTrait(Name, OptionInfo::LlcOnly)) {
      std::vector<std::string> Known;
      for (const OptionInfo &Info : getOptionTable())
        if (!(Info.Traits & OptionInfo::LlcOnly))
          Known.emplace_back(Info.Name);
      return createStringError(
          OptionsVariable + (": " + quote(Word)) +
          " is not one of Passport's options, as -name or -name=value" +
          suggest(Name, Known));
    }
    if (!Flag->getNumOccurrences())
      Wanted.emplace_back(Flag, Value);
  }
  for (auto [Flag, Value] : Wanted)
    if (Flag->addOccurrence(0, Flag->ArgStr, Value))
      return createStringError(Twine(OptionsVariable) + ": " + quote(Value) +
                               " is not a value of -" + Flag->ArgStr);
  return Error::success();
}

template <typename T> static Error readFlag(const OptionInfo &Info, T &Field) {
  Expected<cl::opt<T> *> Flag = compat::findGivenOption<T>(Info.Name);
  if (!Flag)
    return Flag.takeError();
  Field = (*Flag)->getValue();
  if (!std::is_same_v<T, std::string> || Field != T())
    return Error::success();
  return createStringError(
      "-" + Info.Name + " needs a " +
      (Info.Traits & (OptionInfo::Reads | OptionInfo::Writes) ? "file name"
                                                              : "value"));
}

static Error readFlag(const OptionInfo &Info, std::vector<std::string> &Names) {
  for (StringRef List : *static_cast<cl::list<std::string> *>(
           compat::findGivenOption(Info.Name)))
    for (StringRef Name : split(List, ','))
      if (!Name.trim().empty())
        Names.emplace_back(Name.trim());
  return Error::success();
}

template <typename ModeT>
static Error readMode(const OptionInfo &Info,
                      std::optional<AdvisorMode> &Mode) {
  static_assert(int(ModeT::Release) == int(AdvisorMode::Release) &&
                int(ModeT::Development) == int(AdvisorMode::Development));
  ModeT Given = ModeT::Default;
  Error E = readFlag(Info, Given);
  Mode = AdvisorMode(Given);
  return E;
}

static Error readFlag(const OptionInfo &Info,
                      std::optional<AdvisorMode> &Mode) {
  using PriorityMode = RegAllocPriorityAdvisorProvider::AdvisorMode;
  static_assert(int(PriorityMode::Dummy) == int(AdvisorMode::Dummy));
  return Info.Name.contains("priority")
             ? readMode<PriorityMode>(Info, Mode)
             : readMode<RegAllocEvictionAdvisorAnalysisLegacy::AdvisorMode>(
                   Info, Mode);
}

Expected<std::optional<Options>> passport::readFlags() {
  if (Error E = applyVariable())
    return E;
  if (!compat::isSwitchedOn("passport-new-pm") && !asksBeyondManager())
    return std::nullopt;
  Options Opts;
  for (const OptionInfo &Info : getOptionTable())
    if (Info.In && compat::findGivenOption(Info.Name))
      if (Error E =
              std::visit([&](auto *Field) { return readFlag(Info, *Field); },
                         Info.In(Opts)))
        return E;
  Opts.Pipeline.DebugLogging = compat::isSwitchedOn("debug-pass-manager");
  Opts.Pipeline.PrintPipeline = compat::wantsPipelineText();
  if (!Opts.Eviction.Mode && compat::isSwitchedOn("passport-default-release"))
    Opts.Eviction.Mode = AdvisorMode::Release;
  return Opts;
}
