// Tunes programs by what they execute. Each build tries another variant of
// every hot function, and a last one checks the winners together. A run sees
// only what its input makes hot, so no old entry goes unless the run has judged
// it.

#include "Judge/CountJudge.h"
#include "Model/Policies.h"
#include "Process/Parallel.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "Tune/Finalists.h"
#include "Tune/OldEntries.h"
#include "Tune/Tuner.h"
#include "Tuning/Identity.h"
#include "absl/strings/str_format.h"
#include "absl/time/clock.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;
using namespace passport;
using namespace passport::tool;

/// With this many wrong builds in a row, the variants are not the cause.
constexpr unsigned MostFaults = 5;
/// Nor are they, if this many have changed no count: the best levers are among
/// them.
constexpr unsigned MostIdle = 14;

namespace {

/// What became of one program.
struct Tuned {
  Tuning File;
  /// The keys of the old file whose functions have been judged again.
  std::set<Tuning::Key> Superseded;
  /// False if no variant was counted, or none changed a count.
  bool HasLearned = false, IsComplete = false;
  /// A line of what was gained.
  std::string Summary;
  /// The first build that was wrong: how, and its tuning file.
  std::string Fault, FaultyFile;
};

class CountTuner {
public:
  CountTuner(const TuningRun &Run, const CountedInput &In, CountJudge &Bed,
             std::string Prefix, unsigned MostBuilds)
      : Run(Run), In(In), Bed(Bed), Prefix(std::move(Prefix)),
        MostBuilds(MostBuilds) {}

  Expected<Tuned> run() &&;

private:
  void chooseFunctions();
  Error countBranches();
  Error startClimbs();
  void settleWithOld();
  Error explore();
  Error time();
  Error confirm();
  void write(const Assignment &Chosen, const Measurement &Got);
  void noteFault(const Assignment &Chosen, const Measurement &Got);
  std::string describeGain(Cost Got) const;
  /// In one piece, as other threads report too.
  void report(const Twine &Line) const {
    errs() << (Prefix + Line + "\n").str();
  }
  void note(const Twine &Text) const { Run.Note(Prefix + Text); }

  const TuningRun &Run;
  const CountedInput &In;
  CountJudge &Bed;
  const std::string Prefix;
  const unsigned MostBuilds;
  unsigned Builds = 1;
  /// The stems that are tuned.
  std::vector<std::string> Hot;
  Climbs Searched;
  Assignment Winners;
  Tuned Result;
  /// For each function with a climb, the old entry that replay would take.
  std::map<std::string, const TuningRow *> Incumbents;
  /// Whether the winners were counted together, and kept.
  bool IsConfirmed = false;
  /// Whether timing has turned the climbs' winners down.
  bool IsOverruled = false;
  /// The functions whose old variant was in a build that was wrong.
  std::set<std::string> Suspects;
};

} // namespace

std::string CountTuner::describeGain(Cost Got) const {
  Cost Stock = Bed.getStock().Total;
  return absl::StrFormat(
      "%.4f of stock's instructions and %.4f of its data accesses",
      Got.Code / Stock.Code, Got.Data / Stock.Data);
}

void CountTuner::chooseFunctions() {
  unsigned ForSize = 0, Unoptimised = 0;
  for (const std::string &Stem : Bed.listHot()) {
    const CountJudge::Namesakes &Group = Bed.getFunction(Stem);
    if (Group.IsOptNone)
      ++Unoptimised;
    else if (Group.WantsSize)
      ++ForSize;
    else
      Hot.push_back(Stem);
  }
  if (Unoptimised)
    note("left " + countOf(Unoptimised, "hot function") +
         " alone for optnone, which -O0 gives");
  if (ForSize)
    note("left " + countOf(ForSize, "hot function") +
         " alone for optsize; tuning by the score aims at their size");
  if (Bed.getProgram().getOutput().empty())
    note("the run prints nothing, so only its exit code is checked");
}

Error CountTuner::countBranches() {
  // A build of variants and the last must still fit.
  if (Builds + 3 > MostBuilds || absl::Now() > Run.Deadline)
    return Error::success();
  Expected<std::string> Fault = Bed.countBranches(Hot);
  if (!Fault)
    return Fault.takeError();
  ++Builds;
  if (!Fault->empty())
    note("no branch is weighed, as the build that counts them is wrong: " +
         *Fault);
  return Error::success();
}

Error CountTuner::startClimbs() {
  Incumbents = findIncumbents(Run.Old, Bed, Hot);
  Tuning Now;
  Now.Policies = Run.Old.Policies;
  for (const TuningRow *Entry : make_second_range(Incumbents))
    Now.Functions.insert(*Entry);
  // Each namesake has counts of its own.
  for (const TuningRow &Entry : Run.Old.Functions)
    if (!Entry.second.Branches.Taken.empty() &&
        Incumbents.count(getStem(Entry.first.first).str()))
      Now.Functions.insert(Entry);
  // A run that goes on must take the steps that its checkpoint has.
  Expected<Tuning> Start = Bed.recallStart(Now);
  if (!Start)
    return Start.takeError();
  std::map<std::string, const TuningRow *> Held =
      findIncumbents(*Start, Bed, Hot);
  for (const auto &[Key, Entry] : Start->Functions)
    if (std::string Stem = getStem(Key.first).str(); Held.count(Stem))
      Bed.adoptBranches(Stem, Entry.Branches);
  for (const std::string &Stem : Hot) {
    Variant Old =
        Held.count(Stem) ? Bed.adopt(Held[Stem]->second, *Start) : Variant();
    Searched.try_emplace(Stem, Bed.startClimb(Stem, Run.Count, Old));
  }
  return Error::success();
}

/// An old entry goes only if this run has shown something better, or shown it
/// to do harm.
void CountTuner::settleWithOld() {
  std::set<std::string> Judged;
  for (const auto &[Stem, Search] : Searched) {
    const CountJudge::Namesakes &Group = Bed.getFunction(Stem);
    const Tuning::Entry &New =
        Result.File.Functions.at(Group.Forms.begin()->first);
    bool Wins = New.wasTried();
    auto Found = Incumbents.find(Stem);
    bool IsHeld = Found != Incumbents.end() && isFor(*Found->second, Group);
    if (IsHeld) {
      const Tuning::Entry &Old = Found->second->second;
      Variant Held = Bed.adopt(Old, Run.Old);
      bool IsWhole =
          !(Held.Levers & Group.Barred) &&
          Group.Forms.count(Tuning::identify(Found->second->first, Old));
      Held.Levers &= ~Group.Barred;
      auto Got = Search.getMeasured().find(Held);
      bool IsCounted = Got != Search.getMeasured().end();
      if (IsCounted && Result.HasLearned &&
          (IsConfirmed || Search.getWinner().first.isStock()))
        Wins = !New.isStock() || !IsWhole ||
               Got->second.sum() > Bed.getStock().get(Stem).sum();
      else if (!Held.isStock())
        Wins = !New.isStock() && New.getRatio() < Old.getRatio();
      Wins |= !IsCounted && Suspects.count(Stem);
      Wins |=
          IsOverruled && !Held.isStock() && Held == Search.getWinner().first;
    }
    if (Wins)
      Judged.insert(Stem);
    else if (IsHeld)
      for (const Tuning::Key &Key : make_first_range(Group.Forms))
        Result.File.Functions.erase(Key);
  }
  for (const TuningRow &Entry : Run.Old.Functions)
    if (std::string Stem = getStem(Entry.first.first).str();
        Judged.count(Stem) && isFor(Entry, Bed.getFunction(Stem)))
      Result.Superseded.insert(Entry.first);
}

void CountTuner::noteFault(const Assignment &Chosen, const Measurement &Got) {
  report("build " + Twine(Builds) + " is wrong: " + Got.Fault);
  for (const auto &[Stem, Entry] : Incumbents)
    if (auto Found = Chosen.find(Stem);
        Found != Chosen.end() &&
        Found->second == Bed.adopt(Entry->second, Run.Old))
      Suspects.insert(Stem);
  if (!Result.Fault.empty())
    return;
  Result.Fault = Got.Fault;
  Result.FaultyFile = Bed.describe(Chosen).print();
}

Error CountTuner::explore() {
  absl::Duration Last, Longest;
  unsigned Counted = 0, Faults = 0;
  auto ByCounts = [&](const Assignment &Round) {
    absl::Time Start = absl::Now();
    Expected<Measurement> Got = Bed.recall(Round);
    if (!Got)
      return Got;
    ++Builds;
    Longest = std::max(Longest, Last = absl::Now() - Start);
    Faults = Got->Fault.empty() ? 0 : Faults + 1;
    Counted += !Faults;
    if (Faults)
      noteFault(Round, *Got);
    for (const std::string &Stem : make_first_range(Round))
      Result.HasLearned |=
          !Faults && Got->get(Stem).sum() != Bed.getStock().get(Stem).sum();
    return Got;
  };
  auto GoesOn = [&] {
    if (Faults == MostFaults || (Counted == MostIdle && !Result.HasLearned))
      return false;
    absl::Duration Spare = Run.Deadline - absl::Now(),
                   Left = std::min(Last * (MostBuilds - Builds), Spare);
    Cost Foreseen = Bed.getStock().Total;
    for (const auto &[Stem, Search] : Searched) {
      Cost Old = Bed.getStock().get(Stem);
      (Foreseen += Search.getWinner().second) += {-Old.Code, -Old.Data};
    }
    if (Counted && !Faults)
      report(
          "build " + Twine(Builds) + " of " + Twine(MostBuilds) + ": " +
          describeGain(Foreseen) +
          (Left > absl::Seconds(1) ? "; " + describeTime(Left) + " left" : ""));
    // The last build must fit too.
    Result.IsComplete = Builds + 1 == MostBuilds || 2 * Longest <= Spare;
    return Builds + 1 < MostBuilds && Result.IsComplete;
  };
  if (Error E = climb(Searched, ByCounts, GoesOn))
    return E;
  Winners = getWinners(Searched);
  if (Counted && !Result.HasLearned)
    note("no variant changed any count; does the run use what the build makes, "
         "and not a copy?");
  return Error::success();
}

void CountTuner::write(const Assignment &Chosen, const Measurement &Got) {
  Result.Summary.insert(0, Prefix + "measured after " +
                               countOf(Builds, "build") + ": " +
                               describeGain(Got.Total) + "\n");
  Result.File = Bed.describe(Chosen);
  for (const auto &[Stem, Search] : Searched) {
    if (Search.getMeasured().empty())
      continue;
    const CountJudge::Namesakes &Group = Bed.getFunction(Stem);
    double Before = Bed.getStock().get(Stem).sum();
    double After = Chosen.count(Stem) ? Got.get(Stem).sum() : Before;
    for (const Tuning::Key &Key : make_first_range(Group.Forms)) {
      Tuning::Entry &Entry = Result.File.Functions.at(Key);
      Entry.By = Evidence::Counts;
      Entry.Candidates = Builds - 1;
      // Namesakes share their counts.
      Entry.Before = std::round(Before / double(Group.Forms.size()));
      Entry.After = std::round(After / double(Group.Forms.size()));
    }
  }
}

Error CountTuner::time() {
  if (!Run.IsTimed || Winners.empty() || !Result.IsComplete)
    return Error::success();
  // Counts do not show what larger code costs in the caches.
  Assignment Lean = Winners;
  for (Variant &Own : make_second_range(Lean))
    Own.Levers &= ~leversOf("+runtime-unroll+unroll+copy-tails");
  std::vector<Tuning> Finalists = {Bed.describe(Winners)};
  if (Lean != Winners)
    Finalists.push_back(Bed.describe(Lean));
  // The first character is the finalist that is kept, or a dash.
  Expected<std::string> Outcome = Bed.recallText(
      "time " + Finalists.front().print(), [&]() -> Expected<json::Value> {
        report("timing " + countOf(Finalists.size(), "finalist"));
        ProgramOptions Opts = In.Opts;
        Opts.Layouts = ChoosingLayouts + JudgingLayouts;
        Expected<std::unique_ptr<Program>> Subject = In.Make(Opts);
        if (!Subject)
          return Subject.takeError();
        Expected<TimedChoice> Choice = timeFinalists(**Subject, Finalists);
        if (!Choice)
          return Choice.takeError();
        return (Choice->Kept ? std::to_string(*Choice->Kept) : "-") +
               Choice->Verdict;
      });
  if (!Outcome)
    return Outcome.takeError();
  StringRef Verdict = *Outcome;
  IsOverruled = !Verdict.starts_with('0');
  if (IsOverruled)
    Winners = Verdict.starts_with('1') ? Lean : Assignment();
  Result.Summary = Prefix + Verdict.substr(1).str() + "\n";
  return Error::success();
}

Error CountTuner::confirm() {
  const Assignment &Chosen = Winners;
  // Even with no winner, so that no variant is left in the user's folder.
  Expected<Measurement> Got = Bed.measure(Chosen);
  if (!Got)
    return Got.takeError();
  ++Builds;
  if (!Got->Fault.empty()) {
    noteFault(Chosen, *Got);
    if (Error E =
            Chosen.empty() ? Error::success() : Bed.measure({}).moveInto(*Got))
      return E;
    if (!Got->Fault.empty())
      return createStringError("with no variant at all, " + Got->Fault);
  } else if (!Chosen.empty()) {
    IsConfirmed = Got->Total.sum() < Bed.getStock().Total.sum();
    if (!IsConfirmed)
      note("together the winners did not count less, so none is kept; the "
           "run may not do the same work each time");
  }
  // The time was that of what is not kept.
  if (!IsConfirmed && !Chosen.empty())
    Result.Summary.clear();
  write(IsConfirmed ? Chosen : Assignment(),
        IsConfirmed ? *Got : Bed.getStock());
  return Error::success();
}

Expected<Tuned> CountTuner::run() && {
  chooseFunctions();
  double All = Bed.getStock().Total.Code, InHot = 0;
  for (const std::string &Stem : Hot)
    InHot += Bed.getStock().get(Stem).Code;
  report(absl::StrFormat(
      "build 1 of %d: stock executes %.1f M instructions, %.0f%% of them in %s",
      MostBuilds, All / 1e6, 100 * InHot / All,
      countOf(Hot.size(), "hot function")));
  Result.IsComplete = true;
  if (Hot.empty()) {
    write({}, Bed.getStock());
    return std::move(Result);
  }
  for (auto Step :
       {&CountTuner::countBranches, &CountTuner::startClimbs,
        &CountTuner::explore, &CountTuner::time, &CountTuner::confirm})
    if (Error E = (this->*Step)())
      return E;
  settleWithOld();
  if (Bed.isUnsteady())
    note("a build or run failed, and then passed unchanged; no variant is "
         "blamed for that");
  return std::move(Result);
}

static Expected<Tuned> tuneOne(const TuningRun &Run, const CountedInput &In,
                               StringRef Prefix, unsigned Builds) {
  Expected<std::unique_ptr<Program>> Subject = In.Make(In.Opts);
  if (!Subject)
    return Subject.takeError();
  Expected<CountJudge> Bed =
      CountJudge::open(std::move(*Subject),
                       takeFirstPolicies(Run.Candidates, Run.Count), Run.Store);
  if (!Bed)
    return Bed.takeError();
  return CountTuner(Run, In, *Bed, Prefix.str(), Builds).run();
}

Expected<TuningResult>
passport::tool::tuneByCounts(const TuningRun &Run,
                             ArrayRef<CountedInput> Programs, unsigned Builds) {
  auto PrefixOf = [](const CountedInput &In) {
    return In.Name.empty() ? "" : In.Name + ": ";
  };
  std::vector<Tuned> All(Programs.size());
  unsigned Jobs = Run.IsTimed ? 1 : Run.Jobs;
  if (Error E = runInParallel("", All.size(), Jobs, [&](size_t I) -> Error {
        std::string Prefix = PrefixOf(Programs[I]);
        if (I == 0 || absl::Now() <= Run.Deadline)
          if (Error Failure =
                  tuneOne(Run, Programs[I], Prefix, Builds).moveInto(All[I]))
            return createStringError(Prefix + toString(std::move(Failure)));
        return Error::success();
      }))
    return E;

  TuningResult Result;
  if (!sys::fs::exists(Run.File) || any_of(All, [](const Tuned &Each) {
        return Each.HasLearned || !Each.Fault.empty();
      })) {
    Tuning New, Old = Run.Old;
    for (const Tuned &Each : All) {
      New.merge(Each.File);
      for (const Tuning::Key &Key : Each.Superseded)
        Old.Functions.erase(Key);
    }
    Result.File = addOldEntries(std::move(New), std::move(Old));
    Result.Closing = "\n";
  }
  for (auto [In, Each] : zip(Programs, All)) {
    Result.IsComplete &= Each.IsComplete;
    Result.Closing += Each.Summary;
    if (Each.Fault.empty())
      continue;
    std::string Path =
        Run.File + (In.Name.empty() ? "" : "." + In.Name) + ".wrong";
    if (Error E = writeFile(Path, Each.FaultyFile))
      return E;
    Result.Faults.push_back(
        PrefixOf(In) + "a variant was wrong, and is not kept: " + Each.Fault +
        ". Either the program relies on undefined behaviour, or the compiler "
        "is at fault; replay " +
        quote(Path) + " to see it again");
  }
  return Result;
}
