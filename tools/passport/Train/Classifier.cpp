#include "Train/Classifier.h"
#include "Train/Minimise.h"
#include "llvm/ADT/Sequence.h"
#include <cmath>
#include <random>

using namespace llvm;
using namespace passport;

/// Several small networks are fitted from different starts, and their outputs
/// are added. That is one wider network, which overfits less.
constexpr size_t Members = 4, Hidden = 8;

namespace {

/// The parameters of one member: rows of weights, each ended by its bias.
template <typename T> struct Parameters {
  T *Values;
  size_t Features;

  static size_t count(size_t Features, size_t Policies) {
    return (Hidden * (Features + 1)) + (Policies * (Hidden + 1));
  }
  T *getHiddenRow(size_t H) const { return Values + (H * (Features + 1)); }
  T *getOutputRow(size_t P) const {
    return getHiddenRow(Hidden) + (P * (Hidden + 1));
  }
};

/// Gives each feature a mean of 0 and a deviation of 1.
struct Scaler {
  std::vector<double> Mean, Scale;

  explicit Scaler(ArrayRef<Example> Examples);
};

} // namespace

Scaler::Scaler(ArrayRef<Example> Examples) {
  auto Count = double(Examples.size());
  for (size_t F : seq(Examples.front().Features.size())) {
    double Sum = 0, Squares = 0;
    for (const Example &E : Examples)
      Sum += E.Features[F];
    Mean.push_back(Sum / Count);
    for (const Example &E : Examples)
      Squares += (E.Features[F] - Mean[F]) * (E.Features[F] - Mean[F]);
    // A feature that never varied must count for nothing when it does.
    Scale.push_back(Squares > 1e-9 ? std::sqrt(Count / Squares) : 0);
  }
}

static double applyRow(const double *Row, ArrayRef<double> In) {
  double Sum = Row[In.size()];
  for (auto [I, X] : enumerate(In))
    Sum += Row[I] * X;
  return Sum;
}

static void addToRow(double *Row, ArrayRef<double> In, double Factor) {
  Row[In.size()] += Factor;
  for (auto [I, X] : enumerate(In))
    Row[I] += Factor * X;
}

/// For X up to 0. Unlike libm's, it is the same on every CPU.
static double exponential(double X) {
  constexpr int Squarings = 20;
  double Y = 1 + (std::max(X, -50.0) / (1 << Squarings));
  for (int I = 0; I != Squarings; ++I)
    Y *= Y;
  return Y;
}

/// The loss of choosing by the softmax of the outputs.
static double addExpectedLoss(const Example &E, Parameters<const double> At,
                              Parameters<double> Gradient) {
  double Units[Hidden], Blame[Hidden] = {};
  for (size_t H : seq(Hidden))
    Units[H] = std::max(applyRow(At.getHiddenRow(H), E.Features), 0.0);
  SmallVector<double, 32> Odds;
  for (size_t P : seq(E.Losses.size()))
    Odds.push_back(applyRow(At.getOutputRow(P), Units));
  double Greatest = *max_element(Odds), Total = 0, Loss = 0;
  for (auto [Odd, Own] : zip_equal(Odds, E.Losses)) {
    Total += Odd = exponential(Odd - Greatest);
    Loss += Odd * Own;
  }
  Loss /= Total;

  for (size_t P : seq(E.Losses.size())) {
    double Slope = Odds[P] / Total * (E.Losses[P] - Loss);
    addToRow(Gradient.getOutputRow(P), Units, Slope);
    for (size_t H : seq(Hidden))
      Blame[H] += Slope * At.getOutputRow(P)[H];
  }
  for (size_t H : seq(Hidden))
    if (Units[H] > 0)
      addToRow(Gradient.getHiddenRow(H), E.Features, Blame[H]);
  return Loss;
}

static Expected<std::vector<double>>
fitMember(ArrayRef<Example> Examples, double Caution, std::mt19937_64 &Random) {
  size_t Features = Examples.front().Features.size();
  std::vector<double> Start(
      Parameters<double>::count(Features, Examples.front().Losses.size()));
  for (double &Value : Start)
    Value = (double(Random() % 1001) - 500) / 2000;
  auto Total = [&](ArrayRef<double> At, MutableArrayRef<double> Gradient) {
    double Loss = 0;
    for (const Example &E : Examples)
      Loss += addExpectedLoss(E, {At.data(), Features},
                              {Gradient.data(), Features});
    auto Count = double(Examples.size());
    Loss /= Count;
    for (auto [Value, Slope] : zip_equal(At, Gradient)) {
      Loss += Caution * Value * Value;
      Slope = (Slope / Count) + (2 * Caution * Value);
    }
    return Loss;
  };
  return minimise(Total, std::move(Start), /*Bound=*/100,
                  /*MaxEvaluations=*/200);
}

Expected<Network> passport::fitClassifier(ArrayRef<Example> Examples,
                                          double Caution, uint64_t Seed) {
  Scaler Standard(Examples);
  std::vector<Example> Scaled = Examples;
  for (Example &E : Scaled)
    for (auto [F, Value] : enumerate(E.Features))
      Value = (Value - Standard.Mean[F]) * Standard.Scale[F];

  size_t Features = Standard.Mean.size(), Policies = Scaled[0].Losses.size();
  Network::Layer First, Last{std::vector<float>(Policies * Members * Hidden),
                             std::vector<float>(Policies)};
  std::mt19937_64 Random(Seed);
  for (size_t Member : seq(Members)) {
    std::vector<double> Fitted;
    if (Error E = fitMember(Scaled, Caution, Random).moveInto(Fitted))
      return E;
    Parameters<const double> At{Fitted.data(), Features};
    // The first layer takes over the scaling.
    for (size_t H : seq(Hidden)) {
      double Bias = At.getHiddenRow(H)[Features];
      for (size_t F : seq(Features)) {
        double Weight = At.getHiddenRow(H)[F] * Standard.Scale[F];
        First.Weights.push_back(float(Weight));
        Bias -= Weight * Standard.Mean[F];
      }
      First.Bias.push_back(float(Bias));
    }
    for (size_t P : seq(Policies)) {
      for (size_t H : seq(Hidden))
        Last.Weights[(((P * Members) + Member) * Hidden) + H] =
            float(At.getOutputRow(P)[H]);
      Last.Bias[P] += float(At.getOutputRow(P)[Hidden]);
    }
  }
  auto All = seq<unsigned>(Features);
  return Network{{std::move(First), std::move(Last)}, {All.begin(), All.end()}};
}
