#include "Train/PolicySearch.h"
#include "Model/Inputs.h"
#include "Train/Minimise.h"
#include "llvm/ADT/Sequence.h"

using namespace llvm;
using namespace passport;

namespace {

struct Knob {
  std::optional<Network> Model::*Net;
  RangeFeature Feature;
  /// The weight of one step.
  double Step;
  /// The feature's value that gives a factor of 1, to keep clear of the clamp.
  double Typical = 0;
};

} // namespace

constexpr Knob Knobs[] = {
    {&Model::Eviction, RangeFeature::LogWeight, 0.1, -7},
    {&Model::Eviction, RangeFeature::LogSize, 0.15, 6},
    {&Model::Eviction, RangeFeature::LogSegments, 0.2, 2},
    {&Model::Eviction, RangeFeature::LogOperands, 0.25, 2},
    {&Model::Eviction, RangeFeature::IsLocal, 0.6},
    {&Model::Eviction, RangeFeature::IsSplit, 0.5},
    {&Model::Eviction, RangeFeature::HasHint, 0.3},
    {&Model::Eviction, RangeFeature::CrossesCall, 0.6},
    {&Model::Eviction, RangeFeature::IsCandidate, 0.15},
    {&Model::Eviction, RangeFeature::IsConstant, 1},
    {&Model::Eviction, RangeFeature::IsCheap, 0.7},
    {&Model::Eviction, RangeFeature::IsLoad, 1},
    {&Model::Eviction, RangeFeature::IsSpilled, 0.4},
    {&Model::Eviction, RangeFeature::WriteShare, 1, 0.3},
    {&Model::Eviction, RangeFeature::CopyShare, 0.7, 0.3},
    {&Model::Priority, RangeFeature::LogWeight, 0.1, -7},
    {&Model::Priority, RangeFeature::LogOperands, 0.25, 2},
    {&Model::Priority, RangeFeature::CrossesCall, 1},
    {&Model::Priority, RangeFeature::IsConstant, 1},
    {&Model::Priority, RangeFeature::IsLoad, 1},
    {&Model::Priority, RangeFeature::WriteShare, 1, 0.3},
    {&Model::Priority, RangeFeature::CopyShare, 0.7, 0.3}};

/// The cost of a callee-saved register comes after the knobs.
constexpr size_t Cost = std::size(Knobs), Dimensions = Cost + 1;
constexpr double CostStep = 0.25;

Setting passport::getFirstSetting() {
  Setting S(Dimensions);
  S[Cost] = 3;
  return S;
}

Setting passport::drawChange(std::mt19937_64 &Random) {
  // The standard's distributions differ from one library to another.
  Setting Change(Dimensions);
  for (double &Step : Change)
    if (uint64_t Draw = Random() % 8; Draw < 2)
      Step = Draw ? 1 : -1;
  return Change;
}

Setting passport::applyChange(Setting From, const Setting &Change) {
  for (auto [Value, Step] : zip_equal(From, Change))
    Value += Step;
  From[Cost] = std::max(From[Cost], 0.0);
  return From;
}

Setting passport::mutate(const Setting &Parent, std::mt19937_64 &Random) {
  Setting Change = drawChange(Random);
  auto Stride = double(1 + (Random() % 3));
  for (double &Step : Change)
    Step *= Stride;
  Change[Cost] = double(Random() % 7) - 3;
  return applyChange(Parent, Change);
}

/// The slope of each coordinate, then its curvature, then a constant.
static Expected<std::vector<double>> fitQuadratic(ArrayRef<Probe> Probes) {
  double Total = 0;
  for (const Probe &P : Probes)
    Total += double(P.Functions);
  auto SquaredError = [&](ArrayRef<double> Fit, MutableArrayRef<double> Slope) {
    double Sum = 0;
    for (const Probe &P : Probes) {
      double Miss = Fit.back() - P.Loss, Share = double(P.Functions) / Total;
      for (auto [I, X] : enumerate(P.Change))
        Miss += (Fit[I] * X) + (Fit[Dimensions + I] * X * X);
      Sum += Share * Miss * Miss;
      for (auto [I, X] : enumerate(P.Change)) {
        Slope[I] += 2 * Share * Miss * X;
        Slope[Dimensions + I] += 2 * Share * Miss * X * X;
      }
      Slope.back() += 2 * Share * Miss;
    }
    return Sum;
  };
  return minimise(SquaredError, std::vector<double>((2 * Dimensions) + 1),
                  /*Bound=*/100, /*MaxEvaluations=*/200);
}

Expected<Setting> passport::improve(const Setting &From, ArrayRef<Probe> Probes,
                                    double Reach) {
  // A coordinate that matters little would otherwise follow the noise.
  constexpr double LeastCurvature = 0.04, Decay = 0.003;
  std::vector<double> Fit;
  if (Error E = fitQuadratic(Probes).moveInto(Fit))
    return E;
  auto Surface = [&](ArrayRef<double> Change, MutableArrayRef<double> Slope) {
    double Sum = 0;
    for (auto [I, X] : enumerate(Change)) {
      double Curvature = std::max(Fit[Dimensions + I], 0.0) + LeastCurvature;
      double Weight = I == Cost ? 0 : From[I] + X;
      Sum += (Fit[I] * X) + (Curvature * X * X) + (Decay * Weight * Weight);
      Slope[I] = Fit[I] + (2 * Curvature * X) + (2 * Decay * Weight);
    }
    return Sum;
  };
  Expected<Setting> Change =
      minimise(Surface, Setting(Dimensions), Reach, /*MaxEvaluations=*/100);
  if (!Change)
    return Change;
  return applyChange(From, *Change);
}

std::vector<Setting> passport::makeVariants(const Setting &Best) {
  // Each keeps some knobs. The fewer ranges it moves, the less it gambles.
  using Filter = bool (*)(const Knob &);
  constexpr Filter Filters[] = {
      [](const Knob &) { return false; },
      [](const Knob &K) {
        return is_contained({RangeFeature::IsConstant, RangeFeature::IsCheap,
                             RangeFeature::IsLoad},
                            K.Feature);
      },
      [](const Knob &K) { return K.Net == &Model::Eviction; },
      [](const Knob &) { return true; }};
  std::vector<Setting> Variants;
  for (Filter Keeps : Filters)
    for (double Steps : {0.0, 2.4, 4.8, 10.0}) {
      Setting &S = Variants.emplace_back(Best);
      S[Cost] = Steps;
      for (auto [Value, K] : zip(S, Knobs))
        Value = Keeps(K) ? Value : 0;
    }
  return Variants;
}

Model passport::makeModel(ArrayRef<Setting> Policies) {
  Model M;
  M.Targets = {"any"};
  M.CalleeSavedCosts.clear();
  for (const Setting &S : Policies)
    M.CalleeSavedCosts.push_back(float(S[Cost] * CostStep));
  for (auto Which : {&Model::Eviction, &Model::Priority}) {
    Network &Net = (M.*Which).emplace();
    Network::Layer &Only = Net.Layers.emplace_back();
    for (const Knob &K : Knobs)
      if (K.Net == Which)
        Net.Inputs.push_back(unsigned(K.Feature));
    for (const Setting &S : Policies) {
      double Bias = 0;
      for (auto [Value, K] : zip(S, Knobs))
        if (K.Net == Which) {
          Only.Weights.push_back(float(Value * K.Step));
          Bias -= Value * K.Step * K.Typical;
        }
      Only.Bias.push_back(float(Bias));
    }
  }
  return M;
}
