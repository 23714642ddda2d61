// Compares one configuration's results with stock's. A ratio is over stock, and
// is absent where it was not measured.

#ifndef PASSPORT_BENCH_SUMMARY_H
#define PASSPORT_BENCH_SUMMARY_H

#include "Bench/Results.h"
#include "Run/Timing.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace passport::bench {

/// A function under stock and under another configuration.
struct Change {
  const ModuleJob *In;
  const FunctionScore *Old, *New;

  double getRatio() const;
  bool isBetter() const;
  bool isWorse() const;
};

/// A function that several modules define alike is listed once. A group that is
/// not empty keeps to its modules.
std::vector<Change> listChanges(const Results &All, const Outcome &Of,
                                llvm::StringRef Group = "");

/// In the order of their first modules.
std::vector<llvm::StringRef> listGroups(const Results &All);

struct CodeSummary {
  /// The geometric mean over the functions that spill under stock.
  std::optional<double> Score;
  /// The same over all functions with a score, and the share of each of those
  /// two sets that is harmed.
  std::optional<double> ScoreOfAll, Harmed, HarmedOfAll;
  uint64_t Functions = 0, Spilling = 0, Better = 0, Worse = 0;
  /// Totals, but for the memory, which is the greatest.
  uint64_t Spills = 0, Reloads = 0, CodeBytes = 0, Instructions = 0,
           PeakKiB = 0;
};

CodeSummary summariseCode(const Results &All, const Outcome &Of,
                          llvm::StringRef Group = "");

struct RunSummary {
  std::optional<double> Instructions, Accesses;
  std::optional<Estimate> Time;
  /// What the counts above miss; see Counts.
  std::optional<double> Branches = {}, Mispredictions = {}, Misses = {};
};

/// The geometric mean over these programs, each beside stock's.
RunSummary summariseRuns(llvm::ArrayRef<Ran> Stock, llvm::ArrayRef<Ran> Of);

/// The greatest of each figure over these programs. The time is that of the
/// program with the greatest median.
RunSummary findWorstRuns(llvm::ArrayRef<Ran> Stock, llvm::ArrayRef<Ran> Of);

/// Tuning's CPU time, in compiles of all the modules by stock.
std::optional<double> getTuningCompiles(const Results &All);

} // namespace passport::bench

#endif // PASSPORT_BENCH_SUMMARY_H
