// Google Benchmark cases for the costs that Passport adds to each decision,
// function and pass:
//
//   build/bin/passport-micro test/Inputs/cases/anonymous.ll

#ifndef PASSPORT_BENCH_MICRO_MICRO_H
#define PASSPORT_BENCH_MICRO_MICRO_H

#include "passport/Model.h"
#include "passport/Pipeline.h"
#include <benchmark/benchmark.h>

namespace passport::micro {

/// Compiles the module at \p Path for this machine. An error ends the program.
void compile(const char *Path, const Options &Opts, const Extension &Extend);

/// Layers of these widths, with weights that are not zero.
Network makeNetwork(llvm::ArrayRef<unsigned> Widths);

void addInferenceCases();
void addFunctionCases(const char *Path);
void addPassCases(const char *Path);

} // namespace passport::micro

#endif // PASSPORT_BENCH_MICRO_MICRO_H
