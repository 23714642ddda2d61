// Makes a Registry's providers and analyses known to each pass manager, and
// hands the two advisor providers to the greedy allocator.

#ifndef PASSPORT_PORT_ANALYSISREGISTRATION_H
#define PASSPORT_PORT_ANALYSISREGISTRATION_H

#include "passport/MachinePass.h"

namespace passport {

/// Each pass must take only what fits the code that it runs on, and only
/// providers that have been added.
llvm::Error checkParameters(const Registry &R);

/// The analyses that \p R brings, each once.
std::vector<const detail::Declaration *> listAnalyses(const Registry &R);

/// The immutable passes that the legacy manager needs.
std::vector<std::unique_ptr<llvm::ImmutablePass>>
makeWrappers(const Registry &R);

/// Call this before PassBuilder registers LLVM's analyses: the first one wins.
void registerAnalyses(const Registry &R,
                      llvm::MachineFunctionAnalysisManager &AM);

} // namespace passport

#endif // PASSPORT_PORT_ANALYSISREGISTRATION_H
