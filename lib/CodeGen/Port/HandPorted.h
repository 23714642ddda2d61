// Passes and analyses that were written for each manager by hand. Nothing says
// what they will ask for, so a missing registration must be caught as it
// happens, where LLVM would crash.

#ifndef PASSPORT_PORT_HANDPORTED_H
#define PASSPORT_PORT_HANDPORTED_H

#include "Compat/NewPassManager.h"
#include "passport/MachinePass.h"

namespace passport {

/// Each analysis that a hand-made legacy pass requires must be one that the
/// legacy manager can make.
llvm::Error checkLegacyAnalyses(const Registry &R);

/// Gives each key that a hand-made twin might ask for, and that is not yet
/// registered, an analysis that reports the fault. \p Running must hold the
/// name of the pass that is running.
void trapUnknownAnalyses(const Registry &R, llvm::FunctionAnalysisManager &FAM,
                         llvm::MachineFunctionAnalysisManager &MFAM,
                         const llvm::StringRef &Running);

/// The twin, skipped where the new manager's instrumentation would skip it.
std::unique_ptr<compat::AnyPass<llvm::MachineFunction>>
makeHandPortedTwin(const detail::Declaration &D);

} // namespace passport

#endif // PASSPORT_PORT_HANDPORTED_H
