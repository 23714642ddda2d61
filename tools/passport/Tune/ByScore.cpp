// Tunes by the score. Each input is compiled once, and the plugin tries the
// candidates on each function on the way. An entry is for the very machine code
// that was measured, so one that no input reaches any more is dropped. The
// plugin's reports go to the checkpoint, and a later run passes over all that
// they or the old file hold.

#include "Build/Account.h"
#include "Corpus/Corpus.h"
#include "Corpus/CorpusWriter.h"
#include "Judge/ScoreJudge.h"
#include "Model/ModelFiles.h"
#include "Model/Policies.h"
#include "Process/Parallel.h"
#include "Process/ScratchFile.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "Tune/Tuner.h"
#include "Tuning/Search.h"
#include "Tuning/SizeSearch.h"
#include "Tuning/Trial.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_format.h"
#include "absl/time/clock.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SetOperations.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Threading.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using namespace passport;
using namespace passport::tool;

namespace {

struct Input {
  /// An entry of a build has only its name, until its source is compiled.
  ModuleJob Module;
  std::optional<ModuleSource> Source = std::nullopt;
};

class ScoreTuner {
public:
  ScoreTuner(const TuningRun &Run, const ScoreInputs &Given)
      : Run(Run), Given(Given), Old(Run.Old),
        Candidates(serialise(takeFirstPolicies(Run.Candidates, Run.Count))),
        Suffix("." + Checkpoint::makeKey({Candidates})),
        Set(xxh3_64bits(serialise(Run.Candidates) + ScoringMethod.str()) >>
            40) {}

  Error findInputs(const CompileJob &Llc);
  Error resume();
  Error tuneAll();
  TuningResult finish();

private:
  Tuning::Entry judge(const TrialRecord &R) const;
  Tuning::Entry judgeSize(const TrialRecord &R, const SizeOutcome &Size) const;
  bool record(ArrayRef<TrialRecord> Reports);
  Error tuneInput(const Input &In, ScoreJudge By);
  bool isThisLLVM() const {
    return Old.Releases.empty() || Old.Releases.count(LLVM_VERSION_STRING);
  }
  /// It exists once the input has been tuned to the end.
  std::string getMark(const Input &In) const {
    return Run.Store.getPath(Checkpoint::makeKey({Candidates, In.Module.Name}),
                             ".done");
  }

  const TuningRun &Run;
  const ScoreInputs &Given;
  const Tuning &Old;
  /// Reports count only under the candidates that their names end with.
  const std::string Candidates, Suffix;
  const unsigned Set;
  std::vector<Input> Inputs;
  /// They are known to lack some of the program, so nothing is dropped.
  bool IsPartial = false;
  std::vector<std::string> Labels, SizeLabels;
  /// The bytes that the old file saves, by the hash of a module.
  std::map<uint64_t, double> OldSavings;
  /// All that needs no more tuning.
  Tuning Known;
  Crashes Skipped;

  std::mutex Lock;
  Tuning New;
  std::set<Tuning::Identity> Tried;
  bool IsComplete = true;
  /// Functions that were tried for size, and had none.
  size_t Unsized = 0;
};

} // namespace

Error ScoreTuner::findInputs(const CompileJob &Llc) {
  std::vector<ModuleJob> Modules;
  std::vector<ModuleSource> Sources;
  if (Error E = findModules(Given.Paths, Llc).moveInto(Modules))
    return E;
  if (!Given.Build.empty())
    if (Error E = readCompileCommands(Given.Build, {Llc.Tools}, {},
                                      std::ref(Run.Note))
                      .moveInto(Sources))
      return E;
  size_t Position = 0;
  auto Add = [&](Input In) {
    if (!Given.Shard ||
        Position++ % Given.Shard->second == Given.Shard->first - 1)
      Inputs.push_back(std::move(In));
  };
  for (const ModuleJob &M : Modules)
    Add({M});
  bool HasLinks = any_of(Modules, std::mem_fn(&ModuleJob::isSaved));
  for (const ModuleSource &Source : Sources) {
    if (Source.UsesLTO && HasLinks)
      continue;
    IsPartial |= Source.UsesLTO;
    Add({{Source.Name, "", Llc}, Source});
  }
  if (IsPartial)
    Run.Note("with -flto the linker generates other code; to tune that, use "
             "'passport build --save', or link with -passport-save=FOLDER and "
             "name the folder as well");
  return Error::success();
}

/// A module's old entries stay together, unless the new ones save more.
Tuning::Entry ScoreTuner::judgeSize(const TrialRecord &R,
                                    const SizeOutcome &Size) const {
  Tuning::Entry Entry{SizeLabels[Size.Winner.Policy],
                      Run.Count,
                      Set,
                      double(Size.Before),
                      double(Size.After),
                      R.Code,
                      Size.Winner.Levers,
                      Evidence::Bytes};
  auto Former = Old.Functions.find(R.Key);
  if (Former != Old.Functions.end() && !Given.AsSearch &&
      OldSavings.at(R.Key.second) > double(Size.ModuleGain)) {
    Entry = Former->second;
    std::tie(Entry.Candidates, Entry.Set) = std::tie(Run.Count, Set);
  }
  return Entry;
}

Tuning::Entry ScoreTuner::judge(const TrialRecord &R) const {
  if (R.Size)
    return judgeSize(R, *R.Size);
  // Stock's trial comes before the candidates', and is the first of them too.
  size_t Tried = R.Scores.size() - 1;
  Climb Search = climbByScore(
      R, std::max<size_t>(
             Given.AsSearch ? std::min<size_t>(countSearched(R), Tried) : Tried,
             1));
  while (std::optional<Variant> Next = Search.propose())
    Search.learn(*Next, R.getCost(Next->Policy + 1));
  auto [Winner, Got] = Search.getWinner();
  auto Round = [&](double Score) {
    (void)absl::SimpleAtod(absl::StrFormat("%.6g", Score * R.Calls.value_or(1)),
                           &Score);
    return Score;
  };
  Tuning::Entry Entry{Labels[Winner.Policy], Run.Count,       Set,
                      Round(R.Scores[0]),    Round(Got.Data), R.Code};
  // The file's own winner for this very code stays, unless it was tried again
  // or is beaten.
  auto Found = Old.Functions.find(R.Key);
  if (Found == Old.Functions.end() || !isThisLLVM() || Given.AsSearch)
    return Entry;
  const Tuning::Entry &Former = Found->second;
  if (Former.isStock() || !Tried ||
      is_contained(ArrayRef(Labels).take_front(Tried), Former.Policy) ||
      Entry.getRatio() <= Former.getRatio())
    return Entry;
  Entry.Policy = Former.Policy;
  Entry.Levers = Former.Levers;
  Entry.After = Round(R.Scores[0] * Former.getRatio());
  return Entry;
}

Error ScoreTuner::resume() {
  if (Old.hasRun())
    return fileError(Run.File,
                     "it was tuned by running, which tuning by the "
                     "score would undo; give --run too, or name another file");
  Known.Policies = Old.Policies;
  for (unsigned I : seq(Run.Count))
    if (Error E =
            Known.addPolicy(Run.Candidates, I).moveInto(Labels.emplace_back()))
      return E;
  SizePolicies ForSize;
  for (unsigned I : seq(ForSize.size()))
    SizeLabels.push_back(cantFail(Known.addPolicy(*ForSize[I].Of, 0)));
  append_range(SizeLabels, drop_begin(Labels));
  New.Policies = Known.Policies;
  for (const auto &[Function, Entry] : Old.Functions)
    OldSavings[Function.second] += Entry.getGain();
  for (const auto &[Function, Entry] : Old.Functions)
    if (isThisLLVM() && Entry.Set == Set && Entry.Candidates >= Run.Count)
      Known.add(Function, Entry);
  for (const std::string &Path : Run.Store.list(Suffix)) {
    Expected<std::vector<TrialRecord>> Reports = readTrialRecords(Path);
    if (!Reports)
      return Reports.takeError();
    for (const TrialRecord &R : *Reports)
      if (R.wasTried() && R.Scores.size() <= Labels.size() + 1 &&
          (!R.Size || R.Size->Winner.Policy < SizeLabels.size()))
        Known.add(R.Key, judge(R));
  }
  return Error::success();
}

/// False if time ran out before some of them were tried.
bool ScoreTuner::record(ArrayRef<TrialRecord> Reports) {
  std::scoped_lock Guard(Lock);
  bool HasAll = true;
  for (const TrialRecord &R : Reports) {
    New.Targets.insert(R.Target);
    if (R.wasTried()) {
      Tuning::Entry Entry = judge(R);
      New.add(R.Key, Entry);
      if (Tried.insert(Tuning::identify(R.Key, Entry)).second)
        Unsized += R.Size && !R.Size->Before;
    } else if (auto Entry = Known.Functions.find(R.Key);
               Entry != Known.Functions.end()) {
      // This is how an entry of format 1 gets its shape.
      Tuning::Entry Shaped = Entry->second;
      Shaped.Code = R.Code;
      New.add(R.Key, Shaped);
    } else if (!New.Functions.count(R.Key)) {
      HasAll = IsComplete = false;
    }
  }
  return HasAll;
}

Error ScoreTuner::tuneInput(const Input &In, ScoreJudge By) {
  CompileJob Job = In.Module.Job;
  ScratchFile Bitcode("bc"), Skip;
  if (In.Source) {
    Expected<ModuleContents> Made = In.Source->Make();
    if (!Made)
      return Made.takeError();
    Bitcode.write(Made->Bitcode);
    Job =
        CorpusModule{"", "", makeAbsolute(Bitcode.getPath()), "", Made->Command}
            .getJob(Job);
    Job.Folder = In.Source->Folder;
    Job.Label = quote(In.Source->Origin);
  }
  std::vector<TrialRecord> Reports;
  auto Measure = [&] {
    // An earlier run's report on this input must stay.
    std::string Key =
        Checkpoint::makeKey({By.Known, Skip.getPath(),
                             std::to_string(absl::GetCurrentTimeNanos())});
    return By.measure(Job, Run.Store.getPath(Key, Suffix)).moveInto(Reports);
  };
  if (Error E = Measure())
    return E;
  bool HasAll = record(Reports);

  // A policy that wins for llc's code may lose for clang's, so each gets its
  // own. Most functions are the same in both, and are not tried again.
  if (Job.Flags.empty() && !Job.hasOption("relocation-model") &&
      none_of(Job.Options,
              [](StringRef Word) { return Word.starts_with('@'); }) &&
      any_of(Reports, std::mem_fn(&TrialRecord::LacksPIC))) {
    Tuning Done;
    for (const TrialRecord &R : Reports) {
      Done.add(R.Key, {Tuning::Stock.str()});
      for (auto Namesake = Known.Functions.lower_bound({R.Key.first, 0});
           Namesake != Known.Functions.end() &&
           Namesake->first.first == R.Key.first;
           ++Namesake)
        Done.add(Namesake->first, {Tuning::Stock.str()});
    }
    Skip.write(Done.print());
    By.Known = Skip.getPath();
    Job.Options.emplace_back("-relocation-model=pic");
    if (Error E = Measure())
      return E;
    HasAll &= record(Reports);
    Run.Note("the modules are position independent, which llc ignores and "
             "clang does not, so both kinds of code were tuned; to tune one, "
             "give -relocation-model=pic or =static after --");
  }
  return HasAll ? writeFile(getMark(In), "") : Error::success();
}

Error ScoreTuner::tuneAll() {
  ScratchFile KnownFile;
  KnownFile.write(Known.print());
  // Cores that have no input of their own try candidates side by side.
  size_t Cores = hardware_concurrency(Run.Jobs).compute_thread_count();
  ScoreJudge By{Candidates, KnownFile.getPath(),
                divideCeil(Cores, std::max<size_t>(Inputs.size(), 1)),
                Run.Deadline, Given.AsSearch};
  // So that a run which is short of time gets further than the last.
  std::vector<const Input *> Order;
  for (bool IsDone : {false, true})
    for (const Input &In : Inputs)
      if (sys::fs::exists(getMark(In)) == IsDone)
        Order.push_back(&In);
  Error Failure =
      runInParallel("tuning", Inputs.size(), Run.Jobs, [&](size_t I) -> Error {
        if (absl::Now() < Run.Deadline)
          return Skipped.skip(tuneInput(*Order[I], By));
        std::scoped_lock Guard(Lock);
        IsComplete = false;
        return Error::success();
      });
  return Failure ? std::move(Failure) : Skipped.report(Inputs.size());
}

TuningResult ScoreTuner::finish() {
  auto &Written = New.Functions;
  if (!Written.empty())
    New.Releases = {LLVM_VERSION_STRING};
  else if (IsComplete && !Inputs.empty())
    Run.Note("no function reached the greedy allocator, as none does at -O0");
  if (Unsized)
    Run.Note(describeUnsized(Unsized));
  if (Given.Shard && Given.Shard->second > 1)
    New.Shards = {{IsComplete ? Given.Shard->first : 0, Given.Shard->second}};
  // A file that is not this shard's own has the other shards' functions too.
  IsPartial |= !New.Shards.empty() && Old.Shards.size() != 1;
  if (!IsComplete || IsPartial || Skipped.any() || Written.empty()) {
    for (const Tuning *Earlier : {&std::as_const(Known), &Old})
      Written.insert(Earlier->Functions.begin(), Earlier->Functions.end());
    set_union(New.Releases, Old.Releases);
    set_union(New.Targets, Old.Targets);
  }
  auto Distinct = New.listDistinct();
  std::set<Tuning::Identity> Dropped;
  for (const auto &[Function, Entry] : Old.Functions)
    if (auto Who = Tuning::identify(Function, Entry);
        !Written.count(Function) && !Distinct.count(Who))
      Dropped.insert(Who);
  std::string Headline =
      absl::StrFormat(": tried %d functions, kept %d, dropped %d", Tried.size(),
                      Distinct.size() - Tried.size(), Dropped.size());
  return {std::move(New), IsComplete, Headline, "", {}};
}

Expected<TuningResult> passport::tool::tuneByScore(const TuningRun &Run,
                                                   const ScoreInputs &Inputs,
                                                   const CompileJob &Llc) {
  ScoreTuner Tuner(Run, Inputs);
  if (Error E = Tuner.findInputs(Llc))
    return E;
  if (Error E = Tuner.resume())
    return E;
  if (Error E = Tuner.tuneAll())
    return E;
  return Tuner.finish();
}
