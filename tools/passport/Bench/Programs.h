// Takes a workload from its sources to bitcode, and from objects to a program
// that is checked, counted and timed.

#ifndef PASSPORT_BENCH_PROGRAMS_H
#define PASSPORT_BENCH_PROGRAMS_H

#include "Bench/Manifest.h"
#include "Bench/Results.h"
#include "Process/WorkFolder.h"
#include "llvm/ADT/ArrayRef.h"

namespace passport::bench {

/// An optimised module for each source. With \p Profiled, an instrumented build
/// first runs on the profiling input.
llvm::Expected<std::vector<Unit>> makeBitcode(const Workload &W, bool Profiled,
                                              llvm::StringRef Tools,
                                              const WorkFolder &Work);

llvm::Error link(const Workload &W, llvm::ArrayRef<std::string> Objects,
                 llvm::StringRef Program, llvm::StringRef Tools);

/// Runs one workload's programs, of which stock's is the first, and notes those
/// that do not print what it does. It fails if stock's cannot be a reference.
llvm::Error checkOutputs(const Workload &W, llvm::ArrayRef<Ran *> Programs);

llvm::Error countExecuted(const Workload &W, Ran &Result);

/// Times each right program once, in an order that depends on \p Round.
llvm::Error timeRound(const Workload &W, llvm::ArrayRef<Ran *> Programs,
                      unsigned Round);

} // namespace passport::bench

#endif // PASSPORT_BENCH_PROGRAMS_H
