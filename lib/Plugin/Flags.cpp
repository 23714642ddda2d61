#include "Plugin/Flags.h"
#include "Compat/HostOptions.h"
#include "Support/Diagnostics.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/CodeGen/RegAllocPriorityAdvisor.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;
using namespace passport;

static cl::OptionCategory Category("Passport options");

static cl::opt<bool>
    NewPM("passport-new-pm", cl::cat(Category),
          cl::desc("Generate code under the new pass manager"));
static cl::list<std::string>
    Native("passport-native", cl::cat(Category), cl::value_desc("pass,..."),
           cl::desc("Run these passes' native twins, even if held back"));
static cl::list<std::string>
    Legacy("passport-legacy", cl::cat(Category), cl::value_desc("pass,..."),
           cl::desc("Adapt these legacy passes, even if they have twins"));
static cl::opt<bool>
    Summary("passport-summary", cl::cat(Category),
            cl::desc("Say which pass manager ran, and how many passes"));
static cl::opt<std::string>
    ScoreFile("passport-score", cl::cat(Category), cl::value_desc("file"),
              cl::desc("Write each function's final score, as JSON Lines"));
static cl::opt<std::string> TuningFile(
    "passport-tuning", cl::cat(Category), cl::value_desc("file"),
    cl::desc("Allocate each function as 'passport tune' found best"));

static cl::opt<std::string>
    PlanFile("passport-plan", cl::cat(Category), cl::value_desc("file"),
             cl::desc("Write each pass, its side and the reason, as JSON"));
static cl::opt<std::string>
    SaveFolder("passport-save", cl::cat(Category), cl::value_desc("folder"),
               cl::desc("Save each module before and after code generation"));
static cl::list<std::string>
    SaveMIR("passport-save-mir", cl::cat(Category), cl::value_desc("pass,..."),
            cl::desc("Also save the machine code round these passes"));

// These serve the passport command.
static cl::opt<std::string> CheckFile("passport-check", cl::Hidden);
static cl::list<std::string> CheckPasses("passport-check-passes", cl::Hidden);
static cl::opt<std::string> TrialFile("passport-trials", cl::Hidden);
static cl::opt<unsigned> TrialJobs("passport-trials-jobs", cl::Hidden,
                                   cl::init(1));
static cl::opt<uint64_t> TrialsUntil("passport-trials-until", cl::Hidden);
static cl::opt<std::string> TraceFile("passport-trace", cl::Hidden);
static cl::opt<std::string> TraceShow("passport-trace-show", cl::Hidden);

/// An LLVM that was built with TFLite has these already.
static std::unique_ptr<cl::opt<std::string>> addIfAbsent(StringRef Name,
                                                         StringRef Help) {
  if (cl::getRegisteredOptions().count(Name))
    return nullptr;
  return std::make_unique<cl::opt<std::string>>(
      Name, cl::cat(Category), cl::value_desc("file"), cl::desc(Help));
}

static const std::unique_ptr<cl::opt<std::string>> MLGOFlags[] = {
    addIfAbsent("regalloc-model", "A model in place of the embedded one"),
    addIfAbsent("regalloc-priority-model", "A model for priority alone"),
    addIfAbsent("regalloc-training-log", "Log eviction decisions for MLGO"),
    addIfAbsent("regalloc-priority-training-log",
                "Log priority decisions for MLGO")};

/// llc's own -enable-new-pm cannot emit code. With the flag cleared, llc sets
/// up its streams, libraries and MIR parser as usual, and Passport takes over.
static bool claimNewPMFlag() {
  auto *Flag = dynamic_cast<cl::opt<bool> *>(
      cl::getRegisteredOptions().lookup("enable-new-pm"));
  if (!Flag)
    return false;
  auto Claim = [Flag](bool Given) {
    if (Given || Flag->getNumOccurrences())
      NewPM.addOccurrence(0, NewPM.ArgStr, Given ? "true" : "false");
    Flag->setValue(false);
  };
  // It may stand before the plugin on the command line, or after.
  Claim(*Flag);
  Flag->setCallback(Claim);
  return true;
}
[[maybe_unused]] static const bool Claimed = claimNewPMFlag();

constexpr StringLiteral Interface[] = {
    "passport-new-pm",
    "passport-native",
    "passport-legacy",
    "passport-summary",
    "passport-score",
    "passport-tuning",
    "passport-plan",
    "passport-save",
    "passport-save-mir",
    "passport-check",
    "passport-check-passes",
    "passport-trials",
    "passport-trace",
    "passport-trace-show",
    "regalloc-enable-advisor",
    "regalloc-enable-priority-advisor",
    "regalloc-model",
    "regalloc-priority-model",
    "regalloc-training-log",
    "regalloc-priority-training-log",
    "regalloc-evict-interactive-channel-base",
    "regalloc-priority-interactive-channel-base"};

bool passport::isPassportOption(StringRef Name) {
  return Name == "enable-new-pm" || is_contained(Interface, Name);
}

bool passport::asksBeyondManager() {
  return any_of(Interface, [](StringRef Name) {
    return Name != NewPM.ArgStr && compat::findGivenOption(Name);
  });
}

Expected<std::vector<std::string>> passport::readCommandLine() {
  ErrorOr<std::unique_ptr<MemoryBuffer>> Line =
      MemoryBuffer::getFileAsStream("/proc/self/cmdline");
  if (!Line)
    return createFileError("/proc/self/cmdline", Line.getError());
  SmallVector<const char *> Words;
  for (StringRef Word : split((*Line)->getBuffer(), '\0'))
    Words.push_back(Word.empty() ? "" : Word.data());
  BumpPtrAllocator Memory;
  if (Error E = cl::ExpansionContext(Memory, cl::TokenizeGNUCommandLine)
                    .expandResponseFiles(Words))
    return E;
  return std::vector<std::string>(Words.begin(), Words.end());
}

bool passport::isInputOption(StringRef Name) {
  return Name == "regalloc-model" || Name == "regalloc-priority-model" ||
         Name == "passport-tuning";
}

bool passport::isOutputOption(StringRef Name) {
  return Name.ends_with("interactive-channel-base") ||
         is_contained({"regalloc-training-log",
                       "regalloc-priority-training-log", "passport-score",
                       "passport-plan", "passport-save", "passport-check",
                       "passport-trials", "passport-trace"},
                      Name);
}

constexpr const char *OptionsVariable = "PASSPORT_OPTIONS";

std::vector<std::string> passport::readVariable() {
  BumpPtrAllocator Memory;
  StringSaver Saver(Memory);
  SmallVector<const char *> Words;
  if (const char *Text = std::getenv(OptionsVariable))
    cl::TokenizeGNUCommandLine(Text, Saver, Words);
  return {Words.begin(), Words.end()};
}

/// The command line wins over the variable.
static Error applyVariable() {
  const std::vector<std::string> Words = readVariable();
  SmallVector<std::pair<cl::Option *, StringRef>> Wanted;
  for (StringRef Word : Words) {
    auto [Name, Value] = Word.ltrim('-').split('=');
    cl::Option *Flag = cl::getRegisteredOptions().lookup(Name);
    if (!Flag || !is_contained(Interface, Name))
      return createStringError(
          OptionsVariable + (": " + quote(Word)) +
          " is not one of Passport's options, as -name or -name=value" +
          suggest(Name, std::vector<std::string>(std::begin(Interface),
                                                 std::end(Interface))));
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

static std::vector<std::string> splitNames(ArrayRef<std::string> Lists) {
  SmallVector<StringRef> Names;
  for (StringRef List : Lists)
    for (StringRef Name : split(List, ','))
      if (!Name.trim().empty())
        Names.push_back(Name.trim());
  return {Names.begin(), Names.end()};
}

Expected<std::optional<Options>> passport::readFlags() {
  if (Error E = applyVariable())
    return E;
  if (!NewPM && !asksBeyondManager())
    return std::nullopt;

  Options Opts;
  Opts.Pipeline.NewPM = NewPM;
  Opts.Pipeline.Native = splitNames(Native);
  Opts.Pipeline.Legacy = splitNames(Legacy);
  Opts.Pipeline.Summary = Summary;
  Opts.Pipeline.DebugLogging = compat::isSwitchedOn("debug-pass-manager");
  Opts.Pipeline.PrintPipeline = compat::isSwitchedOn("print-pipeline-passes");
  static_assert(int(RegAllocPriorityAdvisorProvider::AdvisorMode::Dummy) ==
                int(AdvisorMode::Dummy));
  Opts.Pipeline.CheckPasses = splitNames(CheckPasses);
  Opts.Inspect.SaveMIR = splitNames(SaveMIR);
  Opts.Inspect.TraceShow = TraceShow;
  Opts.Trials.Jobs = TrialJobs;
  if (TrialsUntil)
    Opts.Trials.Until = TrialsUntil;
  for (auto [Flag, Path] : {std::pair(&ScoreFile, &Opts.ScoreFile),
                            {&TuningFile, &Opts.TuningFile},
                            {&TrialFile, &Opts.Trials.File},
                            {&PlanFile, &Opts.Pipeline.PlanFile},
                            {&CheckFile, &Opts.Pipeline.CheckFile},
                            {&TraceFile, &Opts.Inspect.TraceFile},
                            {&SaveFolder, &Opts.Inspect.SaveFolder}})
    if (Error E = readPath(Flag->ArgStr, *Path))
      return E;
  if (Error E = readAdvisor<RegAllocEvictionAdvisorAnalysisLegacy::AdvisorMode>(
          "", Opts.Eviction))
    return E;
  if (Error E = readAdvisor<RegAllocPriorityAdvisorProvider::AdvisorMode>(
          "priority-", Opts.Priority))
    return E;
  return Opts;
}
