#include "Run/Timing.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include <cmath>
#include <random>

using namespace llvm;
using namespace passport;

bool Estimate::standsOutFrom(const Estimate &Control) const {
  return !isUnclear() && Control.isUnclear() &&
         (Median < Control.Low || Median > Control.High);
}

StringRef Estimate::getVerdict() const {
  if (High < 1)
    return "faster";
  return Low > 1 ? "slower" : "unclear";
}

static double sortForMedian(std::vector<double> &Samples) {
  llvm::sort(Samples);
  return (Samples[(Samples.size() - 1) / 2] + Samples[Samples.size() / 2]) / 2;
}

std::optional<Estimate> passport::estimateMedian(std::vector<double> Samples,
                                                 unsigned Layouts) {
  // A layout's rounds share its luck, and so make one sample.
  if (Layouts && !Samples.empty()) {
    std::vector<std::vector<double>> ByLayout(Layouts);
    for (auto [I, Ratio] : enumerate(Samples))
      ByLayout[I % Layouts].push_back(Ratio);
    Samples.clear();
    for (std::vector<double> &Own : ByLayout)
      Samples.push_back(sortForMedian(Own));
  }
  size_t N = Samples.size();
  if (N < MinSamples)
    return std::nullopt;
  double Median = sortForMedian(Samples);
  // Each sample falls below the true median as a coin falls heads. Drop as many
  // from each end as leaves each tail at most 2.5%.
  size_t Dropped = 0;
  double LogChance = double(N) * std::log(0.5), Tail = std::exp(LogChance);
  while (true) {
    LogChance += std::log(double(N - Dropped) / double(Dropped + 1));
    Tail += std::exp(LogChance);
    if (Tail > 0.025)
      break;
    ++Dropped;
  }
  return Estimate{Median, Samples[Dropped], Samples[N - 1 - Dropped]};
}

SmallVector<size_t> passport::shuffleBuilds(size_t Builds, size_t Round) {
  SmallVector<size_t> Order = to_vector(seq(Builds));
  llvm::shuffle(Order.begin(), Order.end(), std::mt19937(Round));
  return Order;
}
