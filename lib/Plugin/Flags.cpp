#include "Plugin/Flags.h"
#include "Compat/HostOptions.h"
#include "Compat/LlcOptions.h"
#include "NewPM/Savings.h"
#include "Plugin/OptionTable.h"
#include "Support/Diagnostics.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/CodeGen/RegAllocPriorityAdvisor.h"

using namespace llvm;
using namespace passport;

static cl::Option *makeFlag(const OptionInfo &Info,
                            cl::OptionCategory &Category) {
  auto Make = [&](auto *Kind) {
    return new std::remove_pointer_t<decltype(Kind)>(
        StringRef(Info.Name), cl::cat(Category), cl::value_desc(Info.ValueName),
        cl::desc(Info.Help), Info.Help.empty() ? cl::Hidden : cl::NotHidden);
  };
  switch (Info.Is) {
  case OptionInfo::Kind::Foreign:
    return nullptr;
  case OptionInfo::Kind::Switch:
    return Make(static_cast<cl::opt<bool> *>(nullptr));
  case OptionInfo::Kind::Number:
    return Make(static_cast<cl::opt<uint64_t> *>(nullptr));
  case OptionInfo::Kind::Text:
    return Make(static_cast<cl::opt<std::string> *>(nullptr));
  case OptionInfo::Kind::Names:
    return Make(static_cast<cl::list<std::string> *>(nullptr));
  }
  llvm_unreachable("covered switch");
}

void passport::registerFlags() {
  static cl::OptionCategory Category("Passport options");
  static std::vector<std::unique_ptr<cl::Option>> Flags;
  for (const OptionInfo &Info : getOptionTable())
    if (!cl::getRegisteredOptions().count(Info.Name))
      Flags.emplace_back(makeFlag(Info, Category));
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

static Error readPath(StringRef Name, std::string &Path) {
  Expected<cl::opt<std::string> *> Flag =
      compat::findGivenOption<std::string>(Name);
  if (!Flag || !*Flag)
    return Flag.takeError();
  Path = **Flag;
  return Path.empty() ? createStringError("-" + Name + " needs a file name")
                      : Error::success();
}

/// \p Infix is "" for eviction and "priority-" for priority.
template <typename ModeT>
static Error readAdvisor(StringRef Infix, AdvisorOptions &Out) {
  static_assert(int(ModeT::Release) == int(AdvisorMode::Release) &&
                int(ModeT::Development) == int(AdvisorMode::Development));
  Expected<cl::opt<ModeT> *> Mode = compat::findGivenOption<ModeT>(
      ("regalloc-enable-" + Infix + "advisor").str());
  if (!Mode)
    return Mode.takeError();
  if (*Mode)
    Out.Mode = AdvisorMode((*Mode)->getValue());
  if (Error E = readPath(("regalloc-" + Infix + "model").str(), Out.Model))
    return E;
  if (Error E = readPath(("regalloc-" + (Infix.empty() ? "evict-" : Infix) +
                          "interactive-channel-base")
                             .str(),
                         Out.Channel))
    return E;
  return readPath(("regalloc-" + Infix + "training-log").str(), Out.Log);
}

/// The value of one of the flags that makeFlag made, if it was given.
template <typename T> static std::optional<T> readValue(StringRef Name) {
  if (cl::Option *Flag = compat::findGivenOption(Name))
    return static_cast<cl::opt<T> *>(Flag)->getValue();
  return std::nullopt;
}

static std::vector<std::string> readNames(StringRef Option) {
  std::vector<std::string> Names;
  if (cl::Option *Flag = compat::findGivenOption(Option))
    for (StringRef List : *static_cast<cl::list<std::string> *>(Flag))
      for (StringRef Name : split(List, ','))
        if (!Name.trim().empty())
          Names.emplace_back(Name.trim());
  return Names;
}

/// The search is a release advisor, in place of the embedded model.
static Error makeWayForSearch(Options &Opts) {
  const AdvisorOptions &Evict = Opts.Eviction, &Order = Opts.Priority;
  if (Evict.Mode.value_or(AdvisorMode::Release) != AdvisorMode::Release ||
      Order.Mode ||
      !(Evict.Model + Evict.Channel + Order.Model + Order.Channel +
        Opts.Trials.File)
           .empty())
    return createStringError("-passport-search chooses the advice itself, and "
                             "takes no other advisor, model or channel");
  Opts.Eviction.Mode = AdvisorMode::Release;
  return Error::success();
}

static Error checkSavingFlags(bool NewPM) {
  for (StringRef Name :
       {"passport-idle", "passport-idle-assume", "passport-forgo"})
    if (!NewPM && compat::findGivenOption(Name))
      return createStringError("-" + Name +
                               " has no effect without "
                               "-passport-new-pm or -enable-new-pm");
  CommandOptions Given = readCommandFlags();
  return readSavings(Given.Idle, Given.AssumedIdle, Given.Forgone).takeError();
}

Expected<std::optional<Options>> passport::readFlags() {
  if (Error E = applyVariable())
    return E;
  Options Opts;
  Opts.Pipeline.NewPM = compat::isSwitchedOn("passport-new-pm");
  if (!Opts.Pipeline.NewPM && !asksBeyondManager())
    return std::nullopt;

  if (Error E = checkSavingFlags(Opts.Pipeline.NewPM))
    return E;
  Opts.Pipeline.Native = readNames("passport-native");
  Opts.Pipeline.Legacy = readNames("passport-legacy");
  Opts.Pipeline.Summary = compat::isSwitchedOn("passport-summary");
  Opts.Pipeline.DebugLogging = compat::isSwitchedOn("debug-pass-manager");
  Opts.Pipeline.PrintPipeline = compat::isSwitchedOn("print-pipeline-passes");
  Opts.Pipeline.CheckPasses = readNames("passport-check-passes");
  Opts.Inspect.SaveMIR = readNames("passport-save-mir");
  Opts.Inspect.TraceShow =
      readValue<std::string>("passport-trace-show").value_or("");
  Opts.Trials.Jobs = readValue<uint64_t>("passport-trials-jobs").value_or(1);
  Opts.Trials.Until = readValue<uint64_t>("passport-trials-until");
  for (auto [Name, Path] : {std::pair("passport-score", &Opts.ScoreFile),
                            {"passport-tuning", &Opts.TuningFile},
                            {"passport-trials", &Opts.Trials.File},
                            {"passport-plan", &Opts.Pipeline.PlanFile},
                            {"passport-check", &Opts.Pipeline.CheckFile},
                            {"passport-trace", &Opts.Inspect.TraceFile},
                            {"passport-save", &Opts.Inspect.SaveFolder}})
    if (Error E = readPath(Name, *Path))
      return E;

  static_assert(int(RegAllocPriorityAdvisorProvider::AdvisorMode::Dummy) ==
                int(AdvisorMode::Dummy));
  if (Error E = readAdvisor<RegAllocEvictionAdvisorAnalysisLegacy::AdvisorMode>(
          "", Opts.Eviction))
    return E;
  if (!Opts.Eviction.Mode && compat::isSwitchedOn("passport-default-release"))
    Opts.Eviction.Mode = AdvisorMode::Release;
  if (Error E = readAdvisor<RegAllocPriorityAdvisorProvider::AdvisorMode>(
          "priority-", Opts.Priority))
    return E;
  if (Error E = compat::isSwitchedOn("passport-search") ? makeWayForSearch(Opts)
                                                        : Error::success())
    return E;
  return Opts;
}

CommandOptions passport::readCommandFlags() {
  return {StringSwitch<CheckMode>(
              readValue<std::string>("passport-check-mode").value_or(""))
              .Case("requests", CheckMode::Requests)
              .Case("empty-cache", CheckMode::EmptyCache)
              .Default(CheckMode::Claims),
          readValue<std::string>("passport-activity").value_or(""),
          readNames("passport-activity-passes"),
          readValue<std::string>("passport-check-optnone").value_or(""),
          compat::isSwitchedOn("passport-search"),
          readValue<std::string>("passport-idle"),
          readNames("passport-idle-assume"),
          readNames("passport-forgo"),
          compat::isSwitchedOn("passport-unaided"),
          readValue<std::string>("passport-check-without").value_or("")};
}
