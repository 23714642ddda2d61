#include "Commands.h"
#include "Model/Policies.h"
#include "Plugin/OptionTable.h"
#include "Process/OutputLock.h"
#include "Run/Manifest.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "Support/JSON.h"
#include "Support/Words.h"
#include "Tune/RunTuning.h"
#include "Tune/TuneInputs.h"
#include "Tuning/Identity.h"
#include "Tuning/Levers.h"
#include "Tuning/Search.h"
#include "absl/strings/str_format.h"
#include "absl/time/clock.h"
#include "llvm/Demangle/Demangle.h"
#include <cmath>

using namespace llvm;
using namespace passport;
using namespace passport::tool;

static cl::SubCommand
    Command("tune", "Find the best of several policies for each function, as "
                    "in: passport tune in.bc -o my.tuning -- -O2");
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

constexpr size_t MaxRows = 10, MaxNameSize = 100;

cl::SubCommand &passport::tool::getTuneCommand() { return Command; }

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

static Error keepShard(std::vector<TuningInput> &Inputs, TuningOptions &Opts) {
  if (!Shard.getNumOccurrences())
    return Error::success();
  auto [First, Second] = StringRef(Shard).split('/');
  unsigned Part = 0, Parts = 0;
  if (First.getAsInteger(10, Part) || Second.getAsInteger(10, Parts) ||
      Part == 0 || Part > Parts)
    return createStringError("--shard takes K/N, with K from 1 to N, not " +
                             quote(Shard));
  Opts.Shard = {Part, Parts};
  std::vector<TuningInput> Kept;
  for (auto [I, Input] : enumerate(Inputs))
    if (I % Parts == Part - 1)
      Kept.push_back(std::move(Input));
  Inputs = std::move(Kept);
  return Error::success();
}

static std::string showName(StringRef KeyName) {
  std::string Quoted = quote(toJSONText(demangle(getSymbol(KeyName))));
  StringRef Name = StringRef(Quoted).drop_front().drop_back();
  // A cut must not fall inside a character.
  size_t End = std::min(Name.size(), MaxNameSize);
  while (End != Name.size() && (Name[End] & 0xC0) == 0x80)
    ++End;
  return Name.take_front(End).str();
}

void passport::tool::printGains(const Tuning &T) {
  std::vector<std::pair<StringRef, const Tuning::Entry *>> Better;
  double Before = 0, After = 0;
  bool IsCounted = false;
  auto Distinct = T.listDistinct();
  for (const auto &[Function, Entry] : Distinct) {
    Before += Entry->Before;
    After += Entry->After;
    IsCounted |= Entry->IsCounted;
    if (!Entry->isStock())
      Better.emplace_back(Function.first, Entry);
  }
  outs() << Better.size() << " of " << Distinct.size()
         << " functions are better than stock";
  if (After >= Before) {
    outs() << '\n';
    return;
  }
  outs() << absl::StrFormat("; the %s is %.4f of stock's\n\n"
                            "%12s %7s  %s\n",
                            IsCounted ? "hot functions' count" : "total score",
                            After / Before, "gain", "ratio", "function");
  // Those that were tuned for size have none to show.
  erase_if(Better, [](const auto &Row) { return Row.second->getGain() <= 0; });
  auto Gain = [](const auto &Row) { return Row.second->getGain(); };
  sort(Better, [&](auto &A, auto &B) {
    return std::pair(-Gain(A), A.first) < std::pair(-Gain(B), B.first);
  });
  for (const auto &Row : ArrayRef(Better).take_front(MaxRows))
    outs() << absl::StrFormat(
        "%12.4g %7.3f  %s\n", Gain(Row), Row.second->getRatio(),
        showName(Row.first) +
            (Row.second->Levers ? "  " + printLevers(Row.second->Levers) : ""));
}

/// An option that would be ignored is refused.
static Error checkOptions(bool HasManifest, bool Runs, const Llc &Compiler) {
  bool HasBuild = BuildCommand.getNumOccurrences();
  if (Paths.empty() && Build.empty() && !HasBuild)
    return createStringError("name bitcode files, folders or corpora to tune, "
                             "a build with -p, or one with --build and --run");
  for (const cl::opt<std::string> *Text : {&BuildCommand, &RunCommand})
    if (Text->getNumOccurrences() && StringRef(*Text).trim().empty())
      return createStringError("--" + Text->ArgStr + " needs a command");
  if (HasBuild && (!Paths.empty() || !Compiler.Flags.empty()))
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
      {Build, !Runs, "tunes by the score; with --run, use --build"},
      {Shard, !Runs, "is for tuning by the score"},
      {AsSearch, !Runs, "is for tuning by the score"},
      {Count, !AsSearch, "cannot go with --search, which has its own"},
      {SetFile, !AsSearch, "cannot go with --search, which has its own"}};
  for (const auto &Rule : Rules)
    if (Rule.Given.getNumOccurrences() && !Rule.Applies)
      return createStringError((Rule.Given.ArgStr.size() == 1 ? "-" : "--") +
                               Rule.Given.ArgStr + " " + Rule.Why);
  for (const std::string &Flag : Compiler.Flags)
    if (Flag[0] == '-' && hasTrait(Flag, OptionInfo::Advises))
      return createStringError("tuning sets the advisors itself; leave out " +
                               quote(Flag));
  return Error::success();
}

Expected<Status> passport::tool::runTune(const Llc &Compiler) {
  bool HasManifest = any_of(Paths, isManifest);
  bool Runs = HasManifest || RunCommand.getNumOccurrences();
  if (Error E = checkOptions(HasManifest, Runs, Compiler))
    return E;
  TuningOptions Opts{File, {}, Count, /*IsPartial=*/false, Jobs};
  if (Error E = getDeadline().moveInto(Opts.Deadline))
    return E;
  if (Error E = getCandidates().moveInto(Opts.Candidates))
    return E;
  Expected<std::unique_ptr<OutputLock>> Lock = OutputLock::take(File);
  if (!Lock)
    return Lock.takeError();
  if (Runs)
    return tuneProgramsByRunning(
        {File, Paths, Only, splitCommandLine(LinkFlags), BuildCommand,
         RunCommand, Profiled, Jobs},
        {takeFirstPolicies(Opts.Candidates, Count), Builds, Opts.Deadline,
         nullptr, nullptr, nullptr},
        Compiler);
  Opts.AsSearch = AsSearch;
  if (AsSearch)
    Opts.Count = Opts.Candidates.countPolicies();

  Notes Departures;
  Expected<std::vector<TuningInput>> Inputs = findTuningInputs(
      Paths, Build, Compiler, std::ref(Departures), Opts.IsPartial);
  if (Error E = Inputs ? keepShard(*Inputs, Opts) : Inputs.takeError())
    return E;
  Expected<TuningResult> Result = tune(*Inputs, Opts);
  if (!Result)
    return Result.takeError();
  size_t Total = Result->Written.listDistinct().size();
  if (!Result->IsComplete)
    Departures("time ran out; the same command goes on from here");
  else if (Result->Reached == 0 && !Inputs->empty())
    Departures("no function reached the greedy allocator, as none does at -O0");
  if (Result->TunedTwice)
    Departures("the modules are position independent, which llc ignores and "
               "clang does not, so both kinds of code were tuned; to tune one, "
               "give -relocation-model=pic or =static after --");
  if (Result->Unsized)
    Departures(
        "left " + countOf(Result->Unsized, "function") +
        " alone, as no object file told the size that optsize asks about");
  Departures.print();

  outs() << "wrote " << quote(File) << ": tried " << Result->Tried
         << " functions, kept " << Total - Result->Tried << ", dropped "
         << Result->Dropped << '\n';
  if (Result->StockBytes)
    outs() << "those tried for size take " << Result->TunedBytes
           << " bytes, and took " << Result->StockBytes << '\n';
  printGains(Result->Written);
  return Clean;
}
