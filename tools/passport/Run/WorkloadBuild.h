// Takes a workload from its sources to bitcode, and from objects to a program.

#ifndef PASSPORT_RUN_WORKLOADBUILD_H
#define PASSPORT_RUN_WORKLOADBUILD_H

#include "Process/WorkFolder.h"
#include "Run/Manifest.h"

namespace passport {

/// What has llc compile a workload's modules as clang would.
constexpr const char *WorkloadFlags[] = {"-O2", "-relocation-model=pic"};

/// An optimised module for each source. With \p Profiled, an instrumented build
/// first runs on the profiling input.
llvm::Expected<std::vector<std::string>> makeBitcode(const Workload &W,
                                                     bool Profiled,
                                                     llvm::StringRef Tools,
                                                     const WorkFolder &Work);

/// Flags may be among the \p Objects.
llvm::Error link(const Workload &W, llvm::ArrayRef<std::string> Objects,
                 llvm::StringRef Program, llvm::StringRef Tools);

} // namespace passport

#endif // PASSPORT_RUN_WORKLOADBUILD_H
