// An experiment compiles the same modules under several configurations, and
// runs the programs that they make up.

#ifndef PASSPORT_BENCH_EXPERIMENT_H
#define PASSPORT_BENCH_EXPERIMENT_H

#include "Bench/ModuleCompiler.h"
#include "Process/Llc.h"
#include "Run/Manifest.h"

namespace passport::bench {

constexpr unsigned MaxLayouts = 255;

struct Experiment {
  ModuleCompiler With;
  /// The passport command, which tunes.
  std::string Self;

  /// Either modules, or workloads, or a build of the user's and its run.
  std::vector<Unit> Units;
  std::vector<Workload> Workloads;
  std::string BuildCommand, RunCommand;
  /// The corpus that the units are from, if any.
  std::string CorpusFolder;

  std::set<std::string> Excluded;

  /// The configurations besides stock.
  bool BestFlag = false, Basic = false, Release = false, Tuned = false;
  /// The control is stock again, and shows how far luck goes.
  bool Search = false, Control = false;
  std::vector<Configuration> Others;
  bool UnderLegacy = true, UnderNew = false;

  /// Values of -regalloc-csr-first-time-cost, to find the best.
  std::vector<unsigned> Costs;
  /// If it is empty, the experiment tunes.
  std::string TuningFile;
  unsigned Candidates = 0;

  bool Profiled = false, CountCompiles = true, CountRuns = true;
  /// Each of the rounds has one of the random layouts, if there are any.
  unsigned Repeats = 0, Layouts = 0, Jobs = 0;
  /// Where to leave the files, if anywhere.
  std::string Keep;
};

llvm::Expected<Results> conduct(const Experiment &Plan);

/// The same, for a build.
llvm::Expected<Results> conductOnBuild(const Experiment &Plan,
                                       const tool::Llc &Compiler);

/// Notes the hash of each file that a configuration reads.
llvm::Error hashInputs(Results &All);

} // namespace passport::bench

#endif // PASSPORT_BENCH_EXPERIMENT_H
