#include "Model/Policies.h"
#include "Run/Manifest.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "Support/OptionTable.h"
#include "Support/Words.h"
#include "Toolchain/Subcommand.h"
#include "Tune/Tuner.h"
#include "Tuning/Search.h"
#include "absl/time/clock.h"
#include <cmath>

using namespace llvm;
using namespace passport;
using namespace passport::tool;

static Subcommand::Action runTune;
static Subcommand
    Command("tune",
            "Find the best of several policies for each function, as "
            "in: passport tune in.bc -o my.tuning -- -O2",
            runTune, Subcommand::IgnoresVariable);
static cl::list<std::string> Paths(
    cl::Positional, cl::sub(Command),
    cl::desc(
        "<.bc or .ll files, folders, corpora or manifests> -- <llc flags>"));
static cl::opt<std::string>
    File("o", cl::Required, cl::sub(Command), cl::value_desc("file"),
         cl::desc("The tuning file; tuning goes on from what it holds"));
static cl::opt<std::string>
    Build("p", cl::sub(Command), cl::value_desc("build"),
          cl::desc("Tune the entries of this compile_commands.json, or of the "
                   "one in this folder"));
static cl::opt<unsigned>
    Count("candidates", cl::init(16), cl::sub(Command), cl::value_desc("n"),
          cl::desc("Policies to try, stock among them (default: 16)"));
static cl::opt<std::string>
    SetFile("candidate-set", cl::sub(Command), cl::value_desc("file"),
            cl::desc("Take them from this file of 'passport train'"));
static cl::opt<std::string>
    TimeBudget("time-budget", cl::sub(Command), cl::value_desc("time"),
               cl::desc("Try no more functions after this long, such as 90s or "
                        "1h30m; another run goes on"));
static cl::opt<std::string>
    Shard("shard", cl::sub(Command), cl::value_desc("k/n"),
          cl::desc("Tune the k-th of n parts of the inputs, from 1"));
static cl::opt<unsigned> Jobs("jobs", cl::sub(Command), cl::value_desc("n"),
                              cl::desc("Use this many cores (default: all)"));
static cl::opt<bool> AsSearch("search", cl::sub(Command),
                              cl::desc("Choose just as -passport-search does"));
static cl::opt<std::string>
    BuildCommand("build", cl::sub(Command), cl::value_desc("command"),
                 cl::desc("With --run: builds the program from clean"));
static cl::opt<std::string> RunCommand(
    "run", cl::sub(Command), cl::value_desc("command"),
    cl::desc("Tune by what this executes; modules are linked as $PROGRAM"));
static cl::opt<std::string>
    LinkFlags("link", cl::sub(Command), cl::value_desc("flags"),
              cl::desc("With modules and --run: more flags for their link"));
static cl::opt<unsigned>
    Builds("builds", cl::init(40), cl::sub(Command), cl::value_desc("n"),
           cl::desc("Build a program that runs this often (default: 40)"));
static cl::list<std::string> Only("workloads", cl::CommaSeparated,
                                  cl::sub(Command), cl::value_desc("name,..."),
                                  cl::desc("Only these of the manifests"));
static cl::opt<bool> Profiled("profile", cl::sub(Command),
                              cl::desc("Build the workloads with a profile"));
static cl::opt<bool> HasLTO("lto", cl::sub(Command),
                            cl::desc("Build the workloads with LTO"));
static cl::opt<bool>
    IsTimed("time", cl::sub(Command),
            cl::desc("Time the result, and keep it only if it is not slower"));

static Expected<Model> getCandidates() {
  if (AsSearch)
    return getSearchCandidates();
  Expected<Model> All =
      SetFile.empty() ? getEmbeddedCandidates() : Model::load(SetFile);
  if (!All)
    return fileError(SetFile, All.takeError());
  if (!All->isNeutral(0))
    return fileError(SetFile, "its first policy is not LLVM's heuristic");
  if (Count == 0 || Count > All->countPolicies())
    return createStringError("--candidates takes a number from 1 to " +
                             Twine(All->countPolicies()));
  return All;
}

static Expected<absl::Time> getDeadline() {
  if (!TimeBudget.getNumOccurrences())
    return absl::InfiniteFuture();
  absl::Duration Budget;
  if ((!absl::ParseDuration(TimeBudget, &Budget) &&
       !absl::ParseDuration(TimeBudget + "s", &Budget)) ||
      Budget <= absl::ZeroDuration())
    return createStringError("--time-budget takes a time such as 90s or 1h30m, "
                             "not " +
                             quote(TimeBudget));
  return absl::Now() + Budget;
}

static Error readShard(ScoreInputs &Inputs) {
  if (!Shard.getNumOccurrences())
    return Error::success();
  auto [First, Second] = StringRef(Shard).split('/');
  auto &[Part, Parts] = Inputs.Shard.emplace();
  if (First.getAsInteger(10, Part) || Second.getAsInteger(10, Parts) ||
      Part == 0 || Part > Parts)
    return createStringError("--shard takes K/N, with K from 1 to N, not " +
                             quote(Shard));
  return Error::success();
}

static Expected<std::vector<CountedInput>> findPrograms(const CompileJob &Llc) {
  ProgramOptions Opts{Llc, Jobs};
  Opts.HasLTO = HasLTO;
  auto FromBuild = [](const ProgramOptions &With) {
    return makeBuiltProgram(BuildCommand, RunCommand, With);
  };
  auto FromModules = [](const ProgramOptions &With) {
    return makeProgram(Paths, splitCommandLine(LinkFlags), RunCommand, With);
  };
  if (!BuildCommand.empty())
    return std::vector<CountedInput>{{"", Opts, FromBuild}};
  if (!RunCommand.empty())
    return std::vector<CountedInput>{{"", Opts, FromModules}};
  Expected<std::vector<Workload>> Listed = readManifests(Paths, Only);
  if (!Listed)
    return Listed.takeError();
  Opts.Jobs = Listed->size() == 1 || IsTimed ? Opts.Jobs : 1;
  std::vector<CountedInput> All;
  for (Workload &W : *Listed) {
    // That leaves the others for `passport bench` to judge by.
    W.Arguments = W.ProfileArguments.value_or(W.Arguments);
    All.push_back({W.Name, Opts, [W](const ProgramOptions &With) {
                     return makeProgram(W, Profiled, With);
                   }});
  }
  return All;
}

/// An option that would be ignored is refused.
static Error checkOptions(bool HasManifest, bool Runs, const CompileJob &Llc) {
  bool HasBuild = BuildCommand.getNumOccurrences();
  if (Paths.empty() && Build.empty() && !HasBuild)
    return createStringError("name bitcode files, folders or corpora to tune, "
                             "a build with -p, or one with --build and --run");
  for (const cl::opt<std::string> *Text : {&BuildCommand, &RunCommand})
    if (Text->getNumOccurrences() && StringRef(*Text).trim().empty())
      return createStringError("--" + Text->ArgStr + " needs a command");
  if (HasBuild && (!Paths.empty() || !Llc.Options.empty()))
    return createStringError(
        "--build takes no modules or flags; put the whole command in quotes");
  const struct {
    const cl::Option &Given;
    bool Applies;
    const char *Why;
  } Rules[] = {
      {BuildCommand, !RunCommand.empty(),
       "needs --run; to tune by the score, use 'passport build --save'"},
      {RunCommand, !HasManifest,
       "is not for a manifest, which has its own arguments"},
      {LinkFlags, !RunCommand.empty() && !HasBuild, "needs modules and --run"},
      {Builds, Runs, "needs --run or a manifest"},
      {Only, HasManifest, "needs a manifest"},
      {Profiled, HasManifest, "needs a manifest"},
      {HasLTO, HasManifest, "needs a manifest"},
      {IsTimed, Runs, "needs --run or a manifest"},
      {Build, !Runs, "tunes by the score; with --run, use --build"},
      {Shard, !Runs, "is for tuning by the score"},
      {AsSearch, !Runs, "is for tuning by the score"},
      {Count, !AsSearch, "cannot go with --search, which has its own"},
      {SetFile, !AsSearch, "cannot go with --search, which has its own"}};
  for (const auto &Rule : Rules)
    if (Rule.Given.getNumOccurrences() && !Rule.Applies)
      return createStringError((Rule.Given.ArgStr.size() == 1 ? "-" : "--") +
                               Rule.Given.ArgStr + " " + Rule.Why);
  for (const std::string &Flag : Llc.Options)
    if (Flag[0] == '-' && hasTrait(Flag, OptionInfo::Advises))
      return createStringError("tuning sets the advisors itself; leave out " +
                               quote(Flag));
  return Error::success();
}

static Expected<Status> runTune(const CompileJob &Llc) {
  bool HasManifest = any_of(Paths, isManifest);
  bool Runs = HasManifest || RunCommand.getNumOccurrences();
  if (Error E = checkOptions(HasManifest, Runs, Llc))
    return E;
  // Stock's, one of variants, and the last.
  if (Builds < 3)
    return createStringError("--builds takes at least 3");
  TuningOptions Opts{File, {}, Count, Jobs};
  Opts.IsTimed = IsTimed;
  if (Error E = getDeadline().moveInto(Opts.Deadline))
    return E;
  if (Error E = getCandidates().moveInto(Opts.Candidates))
    return E;
  if (AsSearch)
    Opts.Count = Opts.Candidates.countPolicies();
  ScoreInputs Modules{Paths, Build, std::nullopt, AsSearch};
  std::vector<CountedInput> Programs;
  if (Error E =
          Runs ? findPrograms(Llc).moveInto(Programs) : readShard(Modules))
    return E;
  return tune(Opts, Runs, [&](const TuningRun &Run) {
    return Runs ? tuneByCounts(Run, Programs, Builds)
                : tuneByScore(Run, Modules, Llc);
  });
}
