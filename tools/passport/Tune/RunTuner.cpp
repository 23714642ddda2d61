#include "Tune/RunTuner.h"
#include "Process/Parallel.h"
#include "Support/Diagnostics.h"
#include "Tune/Climb.h"
#include "Tuning/Identity.h"
#include "absl/strings/str_format.h"
#include "absl/time/clock.h"

using namespace llvm;
using namespace passport;

/// With this many wrong builds in a row, the variants are not the cause.
constexpr unsigned MostFaults = 5;
/// Nor are they, if this many have changed no count: all levers are among them.
constexpr unsigned MostIdle = 14;

using Row = std::pair<const Tuning::Key, Tuning::Entry>;

namespace {

class RunTuner {
public:
  RunTuner(Testbed &Bed, const RunTuningOptions &Opts) : Bed(Bed), Opts(Opts) {}

  Expected<RunTuning> run() &&;

private:
  void chooseFunctions();
  Error startFromOld();
  void settleWithOld();
  Error explore();
  Error confirm();
  void write(const Assignment &Chosen, const Measurement &Got);
  void noteFault(const Assignment &Chosen, const Measurement &Got);
  Counts foreseeTotal() const;

  Testbed &Bed;
  const RunTuningOptions &Opts;
  std::map<std::string, Climb> Climbs;
  RunTuning Result;
  /// For each function with a climb, the old entry that replay would take.
  std::map<std::string, const Row *> Incumbents;
  /// Whether the winners were counted together, and kept.
  bool IsConfirmed = false;
  /// The functions whose old variant was in a build that was wrong.
  std::set<std::string> Suspects;
};

} // namespace

std::string passport::describeGain(const Counts &Stock, const Counts &Tuned) {
  return absl::StrFormat(
      "%.4f of stock's instructions and %.4f of its data accesses",
      double(Tuned.Instructions) / double(Stock.Instructions),
      double(Tuned.Accesses) / double(Stock.Accesses));
}

void RunTuner::chooseFunctions() {
  unsigned ForSize = 0, Unoptimised = 0;
  for (const std::string &Stem : Bed.listHot()) {
    const Testbed::Namesakes &Group = Bed.getFunction(Stem);
    if (Group.IsOptNone)
      ++Unoptimised;
    else if (Group.WantsSize)
      ++ForSize;
    else
      Climbs.try_emplace(Stem, Bed.getStock().get(Stem),
                         Bed.getStockAgain().get(Stem),
                         Opts.Policies.countPolicies(), Group.Barred);
  }
  if (Unoptimised)
    Opts.Note("left " + countOf(Unoptimised, "hot function") +
              " alone for optnone, which -O0 gives");
  if (ForSize)
    Opts.Note("left " + countOf(ForSize, "hot function") +
              " alone for optsize; tuning by the score aims at their size");
  if (Bed.printsNothing())
    Opts.Note("the run prints nothing, so only its exit code is checked");
}

/// Of the entries with a variant for each function, the best of its own kind,
/// or else the best.
static std::map<std::string, const Row *>
findIncumbents(const Tuning &File, const Testbed &Bed,
               const std::map<std::string, Climb> &Climbs) {
  std::map<std::string, const Row *> Best;
  for (const Row &Each : File.Functions) {
    std::string Stem = getStem(Each.first.first).str();
    if (Each.second.isStock() || !Climbs.count(Stem))
      continue;
    auto IsOwn = [&](const Row &R) {
      return Bed.getFunction(Stem).Forms.count(
          Tuning::identify(R.first, R.second));
    };
    const Row *&Held = Best[Stem];
    if (!Held ||
        (IsOwn(Each) == IsOwn(*Held) ? Each.second.isBetterThan(Held->second)
                                     : IsOwn(Each)))
      Held = &Each;
  }
  return Best;
}

Error RunTuner::startFromOld() {
  Incumbents = findIncumbents(*Opts.Old, Bed, Climbs);
  Tuning Now;
  Now.Policies = Opts.Old->Policies;
  for (const Row *Entry : make_second_range(Incumbents))
    Now.Functions.insert(*Entry);
  // A run that goes on must take the steps that its checkpoint has.
  Expected<Tuning> Start = Bed.recallStart(Now);
  if (!Start)
    return Start.takeError();
  for (const auto &[Stem, Entry] : findIncumbents(*Start, Bed, Climbs))
    Climbs.at(Stem).startFrom(Bed.adopt(Entry->second, *Start));
  return Error::success();
}

/// Whether replay would take \p Entry for one of \p Group. Any other entry of
/// that name may be another program's.
static bool isFor(const Row &Entry, const Testbed::Namesakes &Group) {
  const std::optional<Shape> &Tuned = Entry.second.Code;
  return !Tuned ||
         any_of(make_second_range(Group.Forms), [&](const Shape &Own) {
           return Own.Kind == Tuned->Kind ||
                  getLikeness(Own, *Tuned) >= LeastLikeness;
         });
}

/// An old entry goes only if this run has shown something better, or shown it
/// to do harm.
void RunTuner::settleWithOld() {
  std::set<std::string> Judged;
  for (const auto &[Stem, Search] : Climbs) {
    const Testbed::Namesakes &Group = Bed.getFunction(Stem);
    const Tuning::Entry &New =
        Result.File.Functions.at(Group.Forms.begin()->first);
    bool Wins = New.wasTried();
    auto Found = Incumbents.find(Stem);
    bool IsHeld = Found != Incumbents.end() && isFor(*Found->second, Group);
    if (IsHeld) {
      const Tuning::Entry &Old = Found->second->second;
      Variant Held = Bed.adopt(Old, *Opts.Old);
      bool IsWhole =
          !(Held.Levers & Group.Barred) &&
          Group.Forms.count(Tuning::identify(Found->second->first, Old));
      Held.Levers &= ~Group.Barred;
      const Counts *Got = Search.findCounts(Held);
      if (Got && Result.HasLearned &&
          (IsConfirmed || Search.getWinner().first.isStock()))
        Wins = !New.isStock() || !IsWhole ||
               getCost(*Got) > getCost(Bed.getStock().get(Stem));
      else if (!Held.isStock())
        Wins = !New.isStock() && New.getRatio() < Old.getRatio();
      Wins |= !Got && Suspects.count(Stem);
    }
    if (Wins)
      Judged.insert(Stem);
    else if (IsHeld)
      for (const Tuning::Key &Key : make_first_range(Group.Forms))
        Result.File.Functions.erase(Key);
  }
  for (const Row &Entry : Opts.Old->Functions)
    if (std::string Stem = getStem(Entry.first.first).str();
        Judged.count(Stem) && isFor(Entry, Bed.getFunction(Stem)))
      Result.Superseded.insert(Entry.first);
}

Counts RunTuner::foreseeTotal() const {
  Counts Total = Result.Stock;
  for (const auto &[Stem, Search] : Climbs) {
    Counts Old = Bed.getStock().get(Stem);
    Total += Search.getWinner().second;
    Total.Instructions -= Old.Instructions;
    Total.Accesses -= Old.Accesses;
  }
  return Total;
}

void RunTuner::noteFault(const Assignment &Chosen, const Measurement &Got) {
  Opts.Report("build " + Twine(Result.Builds) + " is wrong: " + Got.Fault);
  for (const auto &[Stem, Entry] : Incumbents)
    if (auto Found = Chosen.find(Stem);
        Found != Chosen.end() &&
        Found->second.tie() == Bed.adopt(Entry->second, *Opts.Old).tie())
      Suspects.insert(Stem);
  if (!Result.Fault.empty())
    return;
  Result.Fault = Got.Fault;
  Result.FaultyFile = Bed.describe(Chosen).print();
}

Error RunTuner::explore() {
  absl::Duration Longest;
  unsigned Counted = 0;
  for (unsigned Faults = 0; Result.Builds + 1 < Opts.Builds;) {
    absl::Time Start = absl::Now();
    // The last build must fit too.
    if (Start + (2 * Longest) > Opts.Deadline) {
      Result.IsComplete = false;
      break;
    }
    Assignment Chosen;
    for (auto &[Stem, Search] : Climbs)
      Chosen[Stem] = Search.propose();
    Expected<Measurement> Got = Bed.recall(Chosen);
    if (!Got)
      return Got.takeError();
    ++Result.Builds;
    Longest = std::max(Longest, absl::Now() - Start);
    if (!Got->Fault.empty()) {
      noteFault(Chosen, *Got);
      if (++Faults == MostFaults)
        break;
      continue;
    }
    Faults = 0;
    ++Counted;
    for (auto &[Stem, Search] : Climbs) {
      Search.learn(Chosen[Stem], Got->get(Stem));
      Result.HasLearned |=
          getCost(Got->get(Stem)) != getCost(Bed.getStock().get(Stem));
    }
    if (Counted == MostIdle && !Result.HasLearned)
      break;
    absl::Time Now = absl::Now();
    absl::Duration Left = std::min(
        (Now - Start) * (Opts.Builds - Result.Builds), Opts.Deadline - Now);
    Opts.Report(
        "build " + Twine(Result.Builds) + " of " + Twine(Opts.Builds) + ": " +
        describeGain(Result.Stock, foreseeTotal()) +
        (Left > absl::Seconds(1) ? "; " + describeTime(Left) + " left" : ""));
  }
  if (Counted && !Result.HasLearned)
    Opts.Note("no variant changed any count; does the run use what the build "
              "makes, and not a copy?");
  return Error::success();
}

void RunTuner::write(const Assignment &Chosen, const Measurement &Got) {
  Result.Tuned = Got.Total;
  Result.File = Bed.describe(Chosen);
  for (const auto &[Stem, Search] : Climbs) {
    if (!Search.hasCounted())
      continue;
    const Testbed::Namesakes &Group = Bed.getFunction(Stem);
    double Before = getCost(Bed.getStock().get(Stem));
    double After = Chosen.count(Stem) ? getCost(Got.get(Stem)) : Before;
    for (const Tuning::Key &Key : make_first_range(Group.Forms)) {
      Tuning::Entry &Entry = Result.File.Functions.at(Key);
      Entry.Candidates = Result.Builds - 1;
      // Namesakes share their counts.
      Entry.Before = std::round(Before / double(Group.Forms.size()));
      Entry.After = std::round(After / double(Group.Forms.size()));
    }
  }
}

Error RunTuner::confirm() {
  Assignment Chosen;
  for (const auto &[Stem, Search] : Climbs)
    if (!Search.getWinner().first.isStock())
      Chosen[Stem] = Search.getWinner().first;
  // Even with no winner, so that no variant is left in the user's folder.
  Expected<Measurement> Got = Bed.measure(Chosen);
  if (!Got)
    return Got.takeError();
  ++Result.Builds;
  if (!Got->Fault.empty()) {
    noteFault(Chosen, *Got);
    if (Error E =
            Chosen.empty() ? Error::success() : Bed.measure({}).moveInto(*Got))
      return E;
    if (!Got->Fault.empty())
      return createStringError("with no variant at all, " + Got->Fault);
  } else if (getCost(Got->Total) < getCost(Result.Stock) && !Chosen.empty()) {
    IsConfirmed = true;
    write(Chosen, *Got);
    return Error::success();
  } else if (!Chosen.empty()) {
    Opts.Note("together the winners did not count less, so none is kept; the "
              "run may not do the same work each time");
  }
  write({}, Bed.getStock());
  return Error::success();
}

Expected<RunTuning> RunTuner::run() && {
  Result.Stock = Bed.getStock().Total;
  Result.Builds = 1;
  chooseFunctions();
  double All = double(Result.Stock.Instructions), InHot = 0;
  for (const std::string &Stem : make_first_range(Climbs))
    InHot += double(Bed.getStock().get(Stem).Instructions);
  Opts.Report(absl::StrFormat(
      "build 1 of %d: stock executes %.1f M instructions, %.0f%% of them in %s",
      Opts.Builds, All / 1e6, 100 * InHot / All,
      countOf(Climbs.size(), "hot function")));
  if (Climbs.empty()) {
    write({}, Bed.getStock());
    return std::move(Result);
  }
  if (Error E = startFromOld())
    return E;
  if (Error E = explore())
    return E;
  if (Error E = confirm())
    return E;
  settleWithOld();
  if (Bed.isUnsteady())
    Opts.Note("a build or run failed, and then passed unchanged; no variant is "
              "blamed for that");
  return std::move(Result);
}

Expected<RunTuning> passport::tuneByRunning(Testbed &Bed,
                                            const RunTuningOptions &Opts) {
  return RunTuner(Bed, Opts).run();
}
