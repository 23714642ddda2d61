#include "Bench/Experiment.h"
#include "Bench/Report.h"
#include "Bench/Summary.h"
#include "Corpus/Corpus.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "Support/OptionTable.h"
#include "Support/Words.h"
#include "Toolchain/Subcommand.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
using namespace passport;
using namespace passport::bench;
using namespace passport::tool;

namespace {
enum class Kind { Stock, Flag, Basic, Release, Search, Tuned };
} // namespace

static Subcommand::Action runBench;
static Subcommand Command("bench",
                          "Compare ways to allocate registers, as in: "
                          "passport bench a.bc b.bc --html report.html -- -O2",
                          runBench, Subcommand::RefusesVariable);
static cl::list<std::string>
    Paths(cl::Positional, cl::sub(Command),
          cl::desc("<modules, folders, a corpus, or manifests>"));
static cl::opt<std::string>
    BuildCommand("build", cl::sub(Command), cl::value_desc("command"),
                 cl::desc("Measure the program that this builds from clean"));
static cl::opt<std::string>
    RunCommand("run", cl::sub(Command), cl::value_desc("command"),
               cl::desc("With --build: runs the program"));
static cl::opt<unsigned>
    Layouts("layouts", cl::sub(Command), cl::value_desc("n"),
            cl::desc("Time in this many random layouts of the code (default: "
                     "12 for a build, and else none)"));
static cl::list<Kind> Kinds(
    "configs", cl::CommaSeparated, cl::sub(Command),
    cl::desc("Compare these with stock (default: all but search)"),
    cl::values(clEnumValN(Kind::Stock, "stock", "LLVM as it is; always run"),
               clEnumValN(Kind::Flag, "flag", "stock with the best of --costs"),
               clEnumValN(Kind::Basic, "basic", "LLVM's basic allocator"),
               clEnumValN(Kind::Release, "release", "the embedded model"),
               clEnumValN(Kind::Search, "search", "-passport-search"),
               clEnumValN(Kind::Tuned, "tuned", "a tuning file, replayed")));
static cl::list<std::string>
    Others("also", cl::sub(Command), cl::value_desc("name=flags"),
           cl::desc("Compare these flags of llc's too"));
static cl::list<std::string>
    Rivals("against", cl::sub(Command), cl::value_desc("name=command"),
           cl::desc("With --build: compare what this builds too"));
static cl::list<Manager>
    Managers("manager", cl::CommaSeparated, cl::sub(Command),
             cl::desc("Compile under either or both (default: legacy)"),
             cl::values(clEnumValN(Manager::Legacy, "legacy", "LLVM's own"),
                        clEnumValN(Manager::New, "new", "the new manager")));
// LLVM counts one execution of the entry block as 16384.
static cl::list<unsigned>
    Costs("costs", cl::CommaSeparated, cl::sub(Command),
          cl::list_init<unsigned>({2048, 4096, 8192, 16384, 20480, 32768}),
          cl::value_desc("n,..."),
          cl::desc("Values of -regalloc-csr-first-time-cost to try"));
static cl::opt<std::string>
    TuningFile("tuning", cl::sub(Command), cl::value_desc("file"),
               cl::desc("Replay this file (default: tune the inputs first)"));
static cl::opt<unsigned>
    Candidates("candidates", cl::init(16), cl::sub(Command),
               cl::value_desc("n"),
               cl::desc("Tune with this many candidates (default: 16)"));
static cl::list<std::string> Only("workloads", cl::CommaSeparated,
                                  cl::sub(Command), cl::value_desc("name,..."),
                                  cl::desc("Only these of the manifest"));
static cl::opt<std::string> ExcludedFile(
    "exclude", cl::sub(Command), cl::value_desc("file"),
    cl::desc("Do not count the functions that this file names, one to a line"));
static cl::opt<bool> Profiled("profile", cl::sub(Command),
                              cl::desc("Build the workloads with a profile"));
static cl::opt<bool> HasLTO("lto", cl::sub(Command),
                            cl::desc("Build the workloads with LTO"));
static cl::opt<unsigned>
    Repeats("repeats", cl::init(31), cl::sub(Command), cl::value_desc("n"),
            cl::desc("Rounds of timed runs, or 0 (default: 31)"));
static cl::opt<bool>
    NoCompileCounts("no-compile-counts", cl::sub(Command),
                    cl::desc("Do not run the compiler under cachegrind"));
static cl::opt<bool>
    NoRunCounts("no-run-counts", cl::sub(Command),
                cl::desc("Do not run the programs under cachegrind"));
static cl::opt<std::string> JSONFile("json", cl::sub(Command),
                                     cl::value_desc("file"),
                                     cl::desc("Write every measurement here"));
static cl::opt<std::string> PageFile("html", cl::sub(Command),
                                     cl::value_desc("file"),
                                     cl::desc("Write a page with plots here"));
static cl::opt<std::string>
    Keep("keep", cl::sub(Command), cl::value_desc("folder"),
         cl::desc("Leave the bitcode, tuning file and programs here"));
static cl::opt<unsigned>
    Jobs("jobs", cl::sub(Command), cl::value_desc("n"),
         cl::desc("Run this many compilers at once (default: one per core)"));

static bool isBuild() {
  return BuildCommand.getNumOccurrences() || RunCommand.getNumOccurrences();
}

static Error addWorkloads(Experiment &Plan) {
  if (Error E = readManifests(Paths, Only).moveInto(Plan.Workloads))
    return E;
  for (const Workload &W : Plan.Workloads)
    if (Profiled && W.ProfileArguments == W.Arguments)
      WithColor::note(errs(), "passport")
          << quote(W.Name)
          << " is profiled on the input that is measured, which flatters it\n";
  return Error::success();
}

static Error addBuild(Experiment &Plan) {
  if (StringRef(BuildCommand).trim().empty() ||
      StringRef(RunCommand).trim().empty())
    return createStringError(
        "--build and --run each need a command, and each other");
  if (!Paths.empty() || !Plan.Llc.Options.empty())
    return createStringError(
        "--build takes no modules or flags; put the whole command in quotes");
  for (const cl::Option *Flag : std::initializer_list<const cl::Option *>{
           std::addressof(Costs), &Candidates, std::addressof(Only),
           &ExcludedFile, &Profiled, &HasLTO, &Keep, &Jobs})
    if (Flag->getNumOccurrences())
      return createStringError("--" + Flag->ArgStr + " is not for --build");
  if (is_contained(Kinds, Kind::Flag) || is_contained(Kinds, Kind::Basic))
    return createStringError(
        "with --build, --configs takes release, search and tuned");
  if (is_contained(Kinds, Kind::Tuned) && TuningFile.empty())
    return createStringError("with --build, 'tuned' needs --tuning");
  Plan.Known.BuildCommand = BuildCommand;
  Plan.Known.RunCommand = RunCommand;
  // Its configurations all run from the same files.
  Plan.Jobs = 1;
  Plan.CountCompiles = false;
  return Error::success();
}

static Error addInputs(Experiment &Plan) {
  if (isBuild())
    return addBuild(Plan);
  if (Paths.empty())
    return createStringError("name modules, folders, a corpus or manifests, or "
                             "give --build and --run");
  if (all_of(Paths, isManifest))
    return addWorkloads(Plan);
  if (!isManifest(Paths.front()) && (Profiled || HasLTO || !Only.empty()))
    return createStringError(
        "--lto, --profile and --workloads need a manifest");
  if (Plan.Layouts)
    return createStringError("--layouts needs a manifest or a build");
  for (const std::string &Path : Paths)
    if (Paths.size() > 1 && (isManifest(Path) || CorpusDescription::isIn(Path)))
      return fileError(Path, "a manifest or corpus must be the only input");
  Plan.ModulePaths = Paths;
  return Error::success();
}

static Error addConfigurations(Experiment &Plan) {
  auto Wants = [](Kind K, bool ByDefault) {
    return Kinds.empty() ? ByDefault : is_contained(Kinds, K);
  };
  std::vector<Configuration> Chosen;
  if (Wants(Kind::Flag, !isBuild()))
    Chosen.push_back({"flag"});
  if (Wants(Kind::Basic, !isBuild()))
    Chosen.push_back({"basic", {"-regalloc=basic"}});
  if (Wants(Kind::Release, true))
    Chosen.push_back({"release",
                      {"-regalloc-enable-advisor=release"},
                      /*NeedsPlugin=*/true});
  StringSet<> Taken = {"stock", "flag", "basic", "release", "tuned"};
  if (Wants(Kind::Search, isBuild())) {
    Chosen.push_back({"search", {"-passport-search"}, /*NeedsPlugin=*/true});
    Taken.insert("search");
  }
  bool HasControl = Plan.Layouts || isBuild();
  if (HasControl)
    Taken.insert("control");
  for (StringRef Other : Others) {
    auto [Name, Text] = Other.split('=');
    std::vector<std::string> Flags = splitCommandLine(Text);
    if (Flags.empty() || Name.starts_with('-'))
      return createStringError("--also takes NAME=FLAGS, not " + quote(Other));
    // A word may also be the value of a flag before it that has no "=".
    for (auto [I, Flag] : enumerate(Flags))
      if (Flag[0] != '-' && (I == 0 || Flags[I - 1][0] != '-' ||
                             is_contained(Flags[I - 1], '=') ||
                             findOption("-" + Flag) || is_contained(Flag, '=')))
        return createStringError("--also: " + quote(Flag) +
                                 " is no flag; did you mean " +
                                 quote("-" + Flag) + "?");
    if (Error E = checkPlainName(Name))
      return E;
    if (!Taken.insert(Name).second)
      return createStringError("--also: the name " + quote(Name) + " is taken");
    for (StringRef Flag : Flags)
      if (hasTrait(Flag, OptionInfo::ChoosesManager))
        return createStringError("use --manager=new, not " + quote(Flag));
    Chosen.push_back({Name.str(), Flags, /*NeedsPlugin=*/true});
  }
  if (Wants(Kind::Tuned, !isBuild() || !TuningFile.empty()))
    Chosen.push_back({"tuned", {}, /*NeedsPlugin=*/true});
  else if (!TuningFile.empty())
    return createStringError("--tuning needs 'tuned' among --configs");
  if (!TuningFile.empty()) {
    if (Error E = checkFile(TuningFile))
      return E;
    Chosen.back().Options = {"-passport-tuning=" + TuningFile};
  }

  bool UnderNew = is_contained(Managers, Manager::New);
  std::vector<Outcome> &All = Plan.Known.Outcomes;
  All.push_back({{"stock"}});
  if (UnderNew)
    All.push_back({{"stock", {}, /*NeedsPlugin=*/true, /*NewPM=*/true}});
  for (Configuration &Config : Chosen) {
    if (!UnderNew || is_contained(Managers, Manager::Legacy))
      All.push_back({Config});
    Config.NewPM = true;
    if (UnderNew)
      All.push_back({Config});
  }
  for (StringRef Rival : Rivals) {
    auto [Name, Build] = Rival.split('=');
    if (!isBuild())
      return createStringError("--against needs --build and --run");
    if (Build.trim().empty())
      return createStringError("--against takes NAME=COMMAND, not " +
                               quote(Rival));
    if (Error E = checkPlainName(Name))
      return E;
    if (!Taken.insert(Name).second)
      return createStringError("--against: the name " + quote(Name) +
                               " is taken");
    All.push_back({{Name.str()}});
    All.back().Config.Build = Build;
  }
  // Stock again, to show how far luck goes. It comes last, so that the user's
  // folder is left with stock's code.
  if (HasControl)
    All.push_back({{"control"}});
  return Error::success();
}

/// What is given to every configuration must leave stock as it is.
static Error checkSharedFlags(const CompileJob &Llc) {
  for (StringRef Flag : Llc.Options) {
    StringRef Name = getOptionName(Flag);
    if (hasTrait(Flag, OptionInfo::ChoosesManager))
      return createStringError("use --manager=new, not " + quote(Flag));
    if (Name == "o" || Name == "filetype")
      return createStringError("bench writes its own objects, so it takes no " +
                               quote(Flag));
    if (Flag.starts_with('-') && findOption(Flag))
      return createStringError(quote(Flag) +
                               " would change stock too; use --also");
  }
  return Error::success();
}

static Error checkOptions() {
  if (Repeats && Repeats < MinSamples)
    return createStringError("--repeats takes 0, or at least " +
                             Twine(MinSamples) + " for a 95% interval");
  if (Layouts && (Layouts < MinSamples || Layouts > MaxLayouts))
    return createStringError("--layouts takes 0, or from " + Twine(MinSamples) +
                             " to " + Twine(MaxLayouts));
  if (!JSONFile.empty() && makeAbsolute(JSONFile) == makeAbsolute(PageFile))
    return createStringError("--json and --html need a file each");
  for (StringRef File : {StringRef(JSONFile), StringRef(PageFile)}) {
    if (File.empty())
      continue;
    if (sys::fs::equivalent(TuningFile, File) ||
        any_of(Paths,
               [&](StringRef In) { return sys::fs::equivalent(In, File); }))
      return fileError(File, "it is an input");
    if (Error E = checkWritable(File))
      return E;
  }
  return Error::success();
}

static Error addExclusions(Experiment &Plan) {
  if (ExcludedFile.empty())
    return Error::success();
  Expected<std::string> Text = readText(ExcludedFile);
  if (!Text)
    return Text.takeError();
  if (is_contained(*Text, '\0'))
    return fileError(ExcludedFile, "it is not text in UTF-8");
  SmallVector<StringRef> Lines;
  SplitString(*Text, Lines, "\r\n");
  for (StringRef Line : Lines)
    if (!Line.trim().empty())
      Plan.Known.Excluded.emplace(Line.trim());
  return Error::success();
}

static Expected<Experiment> makePlan(const CompileJob &Llc) {
  if (Error E = checkSharedFlags(Llc))
    return E;
  if (Error E = checkOptions())
    return E;
  Experiment Plan;
  Plan.Llc = Llc;
  Plan.Known.Command = Command.Words;
  Plan.Costs.assign(Costs.begin(), Costs.end());
  Plan.Candidates = Candidates;
  Plan.Known.Profiled = Profiled;
  Plan.Known.HasLTO = HasLTO;
  Plan.CountCompiles = !NoCompileCounts;
  Plan.CountRuns = !NoRunCounts;
  if (Repeats)
    Plan.Layouts = Layouts.getNumOccurrences() || !isBuild() ? Layouts : 12U;
  Plan.Repeats = alignTo(Repeats, std::max(Plan.Layouts, 1U));
  Plan.Jobs = Jobs;
  Plan.Keep = Keep;
  if (Error E = addExclusions(Plan))
    return E;
  if (Error E = addConfigurations(Plan))
    return E;
  if (Error E = addInputs(Plan))
    return E;
  return Plan;
}

static Expected<Status> runBench(const CompileJob &Llc) {
  Expected<Experiment> Plan = makePlan(Llc);
  if (!Plan)
    return Plan.takeError();
  Expected<Results> All = conduct(*Plan);
  if (!All)
    return All.takeError();

  // The files come first, so that a closed pipe does not lose them.
  Error Written =
      JSONFile.empty() ? Error::success() : writeFile(JSONFile, toJSON(*All));
  if (!Written && !PageFile.empty())
    Written = writeFile(PageFile, toPage(*All));
  outs() << toText(*All);
  if (Written)
    return Written;
  for (const Outcome &Of : All->Outcomes)
    if (any_of(Of.Programs, [](const Ran &R) { return !R.Mismatch.empty(); }))
      return Found;
  return Clean;
}
