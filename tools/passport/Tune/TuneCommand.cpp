#include "Commands.h"
#include "Process/OutputLock.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "Support/JSON.h"
#include "Train/Candidates.h"
#include "Tune/TuneInputs.h"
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
static cl::list<std::string>
    Paths(cl::Positional, cl::sub(Command),
          cl::desc("<.bc or .ll files, folders or corpora> -- <llc flags>"));
static cl::opt<std::string>
    File("o", cl::Required, cl::sub(Command), cl::value_desc("file"),
         cl::desc("The tuning file; what it holds is not tuned again"));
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

constexpr size_t MaxRows = 10, MaxNameSize = 100;

cl::SubCommand &passport::tool::getTuneCommand() { return Command; }

static Expected<Model> getCandidates() {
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

void passport::tool::printGains(const TuningTable &T) {
  std::vector<std::pair<StringRef, const TuningTable::Entry *>> Better;
  double Before = 0, After = 0;
  auto Distinct = T.listDistinct();
  for (const auto &[Function, Entry] : Distinct) {
    Before += Entry->Before;
    After += Entry->After;
    if (Entry->Policy != Tuning::Stock)
      Better.emplace_back(Function.first, Entry);
  }
  outs() << Better.size() << " of " << Distinct.size()
         << " functions are better than stock";
  if (Better.empty() || Before <= 0) {
    outs() << '\n';
    return;
  }
  outs() << absl::StrFormat("; the total score is %.4f of stock's\n\n"
                            "%12s %7s  %s\n",
                            After / Before, "gain", "ratio", "function");
  auto Gain = [](const auto &Row) { return Row.second->getGain(); };
  sort(Better, [&](auto &A, auto &B) {
    return std::pair(-Gain(A), A.first) < std::pair(-Gain(B), B.first);
  });
  for (const auto &Row : ArrayRef(Better).take_front(MaxRows))
    outs() << absl::StrFormat(
        "%12.4g %7.3f  %s\n", Gain(Row),
        Row.second->Before > 0 ? Row.second->After / Row.second->Before : 1,
        showName(Row.first));
}

Expected<Status> passport::tool::runTune(const Llc &Compiler) {
  if (Paths.empty() && Build.empty())
    return createStringError("name bitcode files, folders or corpora to tune, "
                             "or a build with -p");
  TuningOptions Opts{File, {}, Count, /*IsPartial=*/false, Jobs};
  if (Error E = getDeadline().moveInto(Opts.Deadline))
    return E;
  if (Error E = getCandidates().moveInto(Opts.Candidates))
    return E;
  Expected<std::unique_ptr<OutputLock>> Lock = OutputLock::take(File);
  if (!Lock)
    return Lock.takeError();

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
  Departures.print();

  outs() << "wrote " << quote(File) << ": tried " << Result->Tried
         << " functions, kept " << Total - Result->Tried << ", dropped "
         << Result->Dropped << '\n';
  printGains(Result->Written);
  return Clean;
}
