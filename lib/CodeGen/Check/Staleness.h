// Judges a cached analysis result against the code as it now stands.

#ifndef PASSPORT_CHECK_STALENESS_H
#define PASSPORT_CHECK_STALENESS_H

#include "NewPM/SharedAnalyses.h"

namespace passport {

/// The shared analyses that depend on control flow alone, and can be judged.
shared::Set getJudgedCFGAnalyses();

/// Whether shared analysis \p Index, which \p AM must hold, is wrong. Trees and
/// loops are computed again and compared. Liveness may rightly differ from a
/// fresh copy, so the machine verifier judges it. Others are taken on trust.
bool isStale(unsigned Index, llvm::Function &F,
             llvm::FunctionAnalysisManager &AM);
bool isStale(unsigned Index, llvm::MachineFunction &MF,
             llvm::MachineFunctionAnalysisManager &AM);

} // namespace passport

#endif // PASSPORT_CHECK_STALENESS_H
