// An experiment builds the same code under several configurations, and runs the
// programs that it makes up.

#ifndef PASSPORT_BENCH_EXPERIMENT_H
#define PASSPORT_BENCH_EXPERIMENT_H

#include "Bench/Results.h"

namespace passport::bench {

struct Experiment {
  /// Every configuration has its options and plugins, stock too.
  CompileJob Llc;
  /// What is measured: modules, workloads, or the build that Known names.
  std::vector<std::string> ModulePaths;
  std::vector<Workload> Workloads;
  /// An outcome for each configuration, and all else that needs no measuring.
  /// The options of "flag" are yet to be found, and those of "tuned" may be.
  Results Known;

  /// Values of -regalloc-csr-first-time-cost, to find the best.
  std::vector<unsigned> Costs;
  unsigned Candidates = 0;
  bool CountCompiles = true, CountRuns = true;
  /// Each of the rounds has one of the random layouts, if there are any.
  unsigned Repeats = 0, Layouts = 0, Jobs = 0;
  /// Where to leave the files, if anywhere.
  std::string Keep;

  bool isBuild() const { return !Known.BuildCommand.empty(); }
};

llvm::Expected<Results> conduct(const Experiment &Plan);

/// Checks, times and counts the programs, which have a build for each outcome.
/// One that does not print what stock's does gets no figures.
llvm::Error measurePrograms(const Experiment &Plan,
                            llvm::ArrayRef<std::unique_ptr<Program>> Programs,
                            Results &All);

/// Puts a workload's name before its error.
llvm::Error aboutWorkload(llvm::StringRef Name, llvm::Error E);

} // namespace passport::bench

#endif // PASSPORT_BENCH_EXPERIMENT_H
