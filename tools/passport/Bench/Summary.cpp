#include "Bench/Summary.h"
#include "Tuning/TrialRecord.h"
#include "llvm/ADT/SetVector.h"
#include <cmath>
#include <set>

using namespace llvm;
using namespace passport;
using namespace passport::bench;

double Change::getRatio() const {
  // One score of 0 must not decide a geometric mean.
  return Old->Score > 0 ? std::max(New->Score / Old->Score, 1e-3) : 1;
}

bool Change::isBetter() const { return getRatio() < 1 - Rounding; }
bool Change::isWorse() const { return getRatio() > 1 + Rounding; }

static bool isIn(const ModuleJob &U, StringRef Group) {
  return Group.empty() || U.Group == Group;
}

std::vector<Change> passport::bench::listChanges(const Results &All,
                                                 const Outcome &Of,
                                                 StringRef Group) {
  std::vector<Change> Changes;
  std::set<std::pair<StringRef, double>> Seen;
  for (auto [U, Stock, Own] :
       zip(All.Units, All.getStock().Modules, Of.Modules))
    if (isIn(U, Group))
      for (auto [Old, New] : zip(Stock.Functions, Own.Functions))
        if (!All.Excluded.count(Old.Name) &&
            Seen.emplace(Old.Name, Old.Score).second)
          Changes.push_back({&U, &Old, &New});
  return Changes;
}

static std::optional<double> getGeometricMean(ArrayRef<double> Ratios) {
  if (Ratios.empty())
    return std::nullopt;
  double Sum = 0;
  for (double Ratio : Ratios)
    Sum += std::log(Ratio);
  return std::exp(Sum / double(Ratios.size()));
}

static std::optional<double> getHarmedShare(ArrayRef<double> Ratios) {
  if (Ratios.empty())
    return std::nullopt;
  return double(count_if(Ratios, [](double R) { return R > HarmfulRatio; })) /
         double(Ratios.size());
}

std::vector<StringRef> passport::bench::listGroups(const Results &All) {
  SetVector<StringRef, std::vector<StringRef>> Groups;
  for (const ModuleJob &U : All.Units)
    Groups.insert(U.Group);
  return Groups.takeVector();
}

CodeSummary passport::bench::summariseCode(const Results &All,
                                           const Outcome &Of, StringRef Group) {
  CodeSummary S;
  std::vector<double> Ratios, OfAll;
  for (const Change &C : listChanges(All, Of, Group)) {
    ++S.Functions;
    S.Better += C.isBetter();
    S.Worse += C.isWorse();
    S.Spills += C.New->Spills;
    S.Reloads += C.New->Reloads;
    if (C.Old->Score > 0)
      OfAll.push_back(C.getRatio());
    if (C.Old->Spills)
      Ratios.push_back(C.getRatio());
  }
  S.Spilling = Ratios.size();
  S.Score = getGeometricMean(Ratios);
  S.ScoreOfAll = getGeometricMean(OfAll);
  S.Harmed = getHarmedShare(Ratios);
  S.HarmedOfAll = getHarmedShare(OfAll);
  for (auto [U, Module] : zip(All.Units, Of.Modules)) {
    if (!isIn(U, Group))
      continue;
    S.CodeBytes += Module.CodeBytes;
    S.Instructions += Module.Instructions;
    S.PeakKiB = std::max(S.PeakKiB, Module.PeakKiB);
  }
  return S;
}

RunSummary passport::bench::summariseRuns(ArrayRef<Ran> Stock,
                                          ArrayRef<Ran> Of) {
  if (Of.empty() ||
      any_of(Of, [](const Ran &Each) { return !Each.Mismatch.empty(); }))
    return {};
  auto Compare = [&](function_ref<double(const Ran &)> Get) {
    std::vector<double> Ratios;
    for (auto [Old, New] : zip(Stock, Of))
      if (Get(Old) > 0)
        Ratios.push_back(Get(New) / Get(Old));
    return getGeometricMean(Ratios);
  };
  std::vector<double> Rounds(Of.front().Seconds.size());
  for (size_t I = 0; I != Rounds.size(); ++I)
    Rounds[I] = Compare([I](const Ran &R) { return R.Seconds[I]; }).value_or(1);
  auto Count = [&](uint64_t Counts::*Which) {
    return Compare([Which](const Ran &R) { return double(R.Executed.*Which); });
  };
  return {Count(&Counts::Instructions),
          Count(&Counts::Accesses),
          estimateMedian(std::move(Rounds), Of.front().Layouts),
          Count(&Counts::Branches),
          Count(&Counts::Mispredictions),
          Count(&Counts::Misses)};
}

RunSummary passport::bench::findWorstRuns(ArrayRef<Ran> Stock,
                                          ArrayRef<Ran> Of) {
  RunSummary Worst;
  for (auto [Old, New] : zip(Stock, Of)) {
    if (!New.Mismatch.empty())
      return {};
    RunSummary Own = summariseRuns(Old, New);
    for (auto Figure : {&RunSummary::Instructions, &RunSummary::Accesses,
                        &RunSummary::Branches, &RunSummary::Mispredictions,
                        &RunSummary::Misses})
      Worst.*Figure = std::max(Worst.*Figure, Own.*Figure);
    if (!Worst.Time || (Own.Time && Own.Time->Median > Worst.Time->Median))
      Worst.Time = Own.Time;
  }
  return Worst;
}

std::optional<double> passport::bench::getTuningCompiles(const Results &All) {
  double Compile = All.getStock().CompileSeconds;
  if (!All.TuningSeconds || Compile <= 0)
    return std::nullopt;
  return *All.TuningSeconds / Compile;
}
