// Checks, times and counts the programs of an experiment.

#ifndef PASSPORT_BENCH_PROGRAMS_H
#define PASSPORT_BENCH_PROGRAMS_H

#include "Bench/Experiment.h"

namespace passport::bench {

/// Makes one workload's program ready under the configuration of that position,
/// and gives the command that runs it. Layout 0 is the linker's own.
using Launcher = llvm::function_ref<llvm::Expected<std::vector<std::string>>(
    size_t Workload, size_t Config, unsigned Layout)>;

/// No two configurations share a layout, so none is lucky by another's luck.
inline unsigned getLayoutSeed(size_t Config, unsigned Layout) {
  return Layout ? (unsigned(Config) * MaxLayouts) + Layout : 0;
}

/// Fills in each outcome's programs. One that does not print what stock's does
/// gets no figures, and it is an error if stock's cannot be a reference.
llvm::Error measurePrograms(const Experiment &Plan, Launcher Launch,
                            Results &All);

/// Puts a workload's name before its error.
llvm::Error aboutWorkload(const Results &All, size_t Workload, llvm::Error E);

} // namespace passport::bench

#endif // PASSPORT_BENCH_PROGRAMS_H
