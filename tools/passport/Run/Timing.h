// The statistics of paired timing. In each round every build runs once, and a
// sample is a ratio within one round, which cancels any drift.

#ifndef PASSPORT_RUN_TIMING_H
#define PASSPORT_RUN_TIMING_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include <optional>
#include <vector>

namespace passport {

/// A median, and an interval that holds the true one at least 95 times in 100.
struct Estimate {
  double Median, Low, High;

  bool isUnclear() const { return Low <= 1 && High >= 1; }
  /// "faster" or "slower" if the interval excludes 1, and otherwise "unclear".
  llvm::StringRef getVerdict() const;
  /// Whether it differs from 1, and by more than \p Control, which is of stock
  /// against itself, may have by luck.
  bool standsOutFrom(const Estimate &Control) const;
};

/// With fewer, even their whole range is not such an interval.
constexpr unsigned MinSamples = 6;

/// It assumes nothing of the samples' distribution, as the noise of a shared
/// machine has a long tail. They go through any \p Layouts in turn.
std::optional<Estimate> estimateMedian(std::vector<double> Samples,
                                       unsigned Layouts = 0);

/// The order in which that many builds run in a round.
llvm::SmallVector<size_t> shuffleBuilds(size_t Builds, size_t Round);

} // namespace passport

#endif // PASSPORT_RUN_TIMING_H
