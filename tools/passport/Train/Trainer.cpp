#include "Train/Trainer.h"
#include "Process/Parallel.h"
#include "Train/Classifier.h"
#include "absl/container/btree_set.h"
#include "absl/time/clock.h"
#include <cmath>

using namespace llvm;
using namespace passport;

/// The share of the functions that spill which a finished model may harm.
constexpr double MostHarmed = 0.01;

/// In per cent of the score. Harm counts extra, and so do instructions, as the
/// score thinks little of repeating a constant.
static double getLoss(Ratios R, double HarmPenalty = 10) {
  constexpr double InstructionWeight = 0.2;
  // Near 1 this is the logarithm. It bounds outliers, and needs no libm.
  auto Percent = [](double X) { return 200 * (X - 1) / (X + 1); };
  return Percent(R.Score) +
         (InstructionWeight * (Percent(R.Size) + Percent(R.Executed))) +
         (HarmPenalty *
          std::clamp((R.Score - HarmfulRatio + 0.02) / 0.03, 0.0, 1.0));
}

namespace {

/// A choice among the first few variants.
struct Fit {
  Network Choice;
  Standing Training, Validation;
  double Loss = 0;

  /// The least is the best: within the limit of harm, the one of least loss.
  auto getRank() const {
    return std::pair(std::max({Training.Worse, Validation.Worse, MostHarmed}),
                     Loss);
  }
};

class Trainer {
public:
  Trainer(ArrayRef<Batch> Batches, const TrainingOptions &Opts,
          const Workbench &Bench, function_ref<void(const Progress &)> Report)
      : Batches(Batches), Opts(Opts), Bench(Bench), Report(Report) {}

  Expected<Setting> search();
  Expected<Model> choose(const Setting &Best);

private:
  bool trainsOn(const Batch &B) const {
    return !is_contained(Opts.Validation, B.Project);
  }

  /// Tries on each batch the policies listed for it.
  Expected<std::vector<Results>>
  tryAll(StringRef Label, ArrayRef<std::vector<Setting>> Policies) const;

  using PolicyOf = function_ref<unsigned(const Sample &)>;
  Standing measure(ArrayRef<Results> All, bool Training, PolicyOf Pick) const;
  /// The losses of the first \p Count policies.
  std::vector<Example> getExamples(ArrayRef<Results> All, bool Training,
                                   size_t Count, double HarmPenalty) const;
  Expected<Fit> fit(ArrayRef<Results> All, size_t Count,
                    double HarmPenalty) const;

  ArrayRef<Batch> Batches;
  const TrainingOptions &Opts;
  const Workbench &Bench;
  function_ref<void(const Progress &)> Report;
};

} // namespace

Expected<std::vector<Results>>
Trainer::tryAll(StringRef Label,
                ArrayRef<std::vector<Setting>> Policies) const {
  std::vector<Results> All(Batches.size());
  if (Error E = runInParallel(Label, All.size(), Bench.Jobs, [&](size_t I) {
        return Policies[I].empty()
                   ? Error::success()
                   : evaluatePolicies(Batches[I], makeModel(Policies[I]), Bench)
                         .moveInto(All[I]);
      }))
    return E;
  return All;
}

Standing Trainer::measure(ArrayRef<Results> All, bool Training,
                          PolicyOf Pick) const {
  size_t Count = 0, Harmed = 0;
  double Logs = 0;
  for (auto [B, Tried] : zip_equal(Batches, All))
    if (B.spills() && trainsOn(B) == Training)
      for (auto [Each, Row] : zip_equal(B.Samples, Tried)) {
        double Score = Row[Pick(Each)].Score;
        ++Count;
        Logs += std::log(std::max(Score, 1e-3));
        Harmed += Score > HarmfulRatio;
      }
  if (!Count)
    return {};
  return {Count, std::exp(Logs / double(Count)),
          double(Harmed) / double(Count)};
}

Expected<Setting> Trainer::search() {
  Setting Best = getFirstSetting();
  std::mt19937_64 Random(Opts.Seed);
  for (unsigned Round = 0; Round <= Opts.Rounds; ++Round) {
    absl::Time Start = absl::Now();
    std::vector<std::vector<Setting>> Policies(Batches.size());
    std::vector<Probe> Probes;
    // The last round only measures.
    unsigned Count = Round == Opts.Rounds ? 0 : Opts.Probes;
    for (auto [B, Own] : zip_equal(Batches, Policies)) {
      if (B.spills())
        Own.push_back(Best);
      while (B.spills() && trainsOn(B) && Own.size() <= Count) {
        Probes.push_back({drawChange(Random), 0, B.Samples.size()});
        Own.push_back(applyChange(Best, Probes.back().Change));
      }
    }
    Expected<std::vector<Results>> All =
        tryAll("round " + std::to_string(Round), Policies);
    if (!All)
      return All.takeError();

    // The second stage takes about as long as two rounds.
    auto First = [](const Sample &) { return 0U; };
    Report({Round, measure(*All, true, First), measure(*All, false, First),
            (absl::Now() - Start) * (Opts.Rounds - Round + 1) *
                (1 + Opts.Probes + 2) / (1 + Count + 2)});
    if (Probes.empty())
      continue;
    auto Next = Probes.begin();
    for (auto [Own, Tried] : zip_equal(Policies, *All))
      for (size_t I = 1; I < Own.size(); ++I, ++Next)
        for (const std::vector<Ratios> &Row : Tried)
          Next->Loss +=
              (getLoss(Row[I]) - getLoss(Row[0])) / double(Next->Functions);
    if (Error E =
            improve(Best, Probes, /*Reach=*/1.2 - (0.9 * Round / Opts.Rounds))
                .moveInto(Best))
      return E;
  }
  return Best;
}

static unsigned pick(const Network &Choice, ArrayRef<double> Features) {
  return Choice.findGreatest(SmallVector<float, 32>(Features));
}

std::vector<Example> Trainer::getExamples(ArrayRef<Results> All, bool Training,
                                          size_t Count,
                                          double HarmPenalty) const {
  std::vector<Example> Examples;
  for (auto [B, Tried] : zip_equal(Batches, All))
    if (trainsOn(B) == Training)
      for (auto [Each, Row] : zip_equal(B.Samples, Tried)) {
        Example &E = Examples.emplace_back();
        E.Features = Each.Features;
        for (Ratios R : ArrayRef(Row).take_front(Count))
          E.Losses.push_back(getLoss(R, HarmPenalty));
      }
  return Examples;
}

Expected<Fit> Trainer::fit(ArrayRef<Results> All, size_t Count,
                           double HarmPenalty) const {
  Fit F;
  if (Error E =
          fitClassifier(getExamples(All, /*Training=*/true, Count, HarmPenalty),
                        /*Caution=*/2e-3, Opts.Seed)
              .moveInto(F.Choice))
    return E;
  auto Chosen = [&](const Sample &S) { return pick(F.Choice, S.Features); };
  F.Training = measure(All, true, Chosen);
  F.Validation = measure(All, false, Chosen);
  for (const Example &E : getExamples(All, /*Training=*/!F.Validation.Functions,
                                      Count, /*HarmPenalty=*/0))
    F.Loss += E.Losses[pick(F.Choice, E.Features)];
  return F;
}

Expected<Model> Trainer::choose(const Setting &Best) {
  std::vector<Setting> Variants = makeVariants(Best);
  Expected<std::vector<Results>> All =
      tryAll("variants", std::vector(Batches.size(), Variants));
  if (!All)
    return All.takeError();

  // Later variants gamble more, and features foresee little of the harm. So the
  // choice is also fitted without them.
  std::vector<std::pair<size_t, double>> Recipes;
  for (size_t Quarters : {2, 3, 4})
    for (double HarmPenalty : {10, 30, 60, 120})
      Recipes.emplace_back(Variants.size() * Quarters / 4, HarmPenalty);
  std::vector<Fit> Fits(Recipes.size());
  if (Error E =
          runInParallel("fitting", Fits.size(), Bench.Jobs, [&](size_t I) {
            return fit(*All, Recipes[I].first, Recipes[I].second)
                .moveInto(Fits[I]);
          }))
    return E;
  const Fit &Winner = *min_element(Fits, [](const Fit &A, const Fit &B) {
    return A.getRank() < B.getRank();
  });
  Report(
      {std::nullopt, Winner.Training, Winner.Validation, absl::ZeroDuration()});

  Variants.resize(Winner.Choice.Layers.back().Bias.size());
  Model M = makeModel(Variants);
  M.Choice = Winner.Choice;
  absl::btree_set<std::string> Targets;
  for (const Batch &B : Batches)
    if (trainsOn(B))
      Targets.insert(B.Architecture);
  M.Targets.assign(Targets.begin(), Targets.end());
  return M;
}

Expected<Trained> passport::train(ArrayRef<Batch> Batches,
                                  const TrainingOptions &Opts,
                                  const Workbench &Bench,
                                  function_ref<void(const Progress &)> Report) {
  if (none_of(Batches, [&](const Batch &B) {
        return B.spills() && !is_contained(Opts.Validation, B.Project);
      }))
    return createStringError(
        "no function of the training projects spills under the greedy "
        "allocator, so there is nothing to learn");
  Trainer T(Batches, Opts, Bench, Report);
  Expected<Setting> Best = T.search();
  if (!Best)
    return Best.takeError();
  Expected<Model> Result = T.choose(*Best);
  if (!Result)
    return Result.takeError();
  return Trained{std::move(*Result), std::move(*Best)};
}
