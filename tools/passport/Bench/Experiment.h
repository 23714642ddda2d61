// An experiment compiles the same modules under several configurations, and
// runs the programs that they make up.

#ifndef PASSPORT_BENCH_EXPERIMENT_H
#define PASSPORT_BENCH_EXPERIMENT_H

#include "Bench/Manifest.h"
#include "Bench/ModuleCompiler.h"

namespace passport::bench {

struct Experiment {
  ModuleCompiler With;
  /// The passport command, which tunes.
  std::string Self;

  /// Either modules or workloads.
  std::vector<Unit> Units;
  std::vector<Workload> Workloads;
  /// The corpus that the units are from, if any.
  std::string CorpusFolder;

  std::set<std::string> Excluded;

  /// The configurations besides stock.
  bool BestFlag = false, Basic = false, Release = false, Tuned = false;
  std::vector<Configuration> Others;
  bool UnderLegacy = true, UnderNew = false;

  /// Values of -regalloc-csr-first-time-cost, to find the best.
  std::vector<unsigned> Costs;
  /// If it is empty, the experiment tunes.
  std::string TuningFile;
  unsigned Candidates = 0;

  bool Profiled = false, CountCompiles = true, CountRuns = true;
  unsigned Repeats = 0, Jobs = 0;
  /// Where to leave the files, if anywhere.
  std::string Keep;
};

llvm::Expected<Results> conduct(const Experiment &Plan);

} // namespace passport::bench

#endif // PASSPORT_BENCH_EXPERIMENT_H
