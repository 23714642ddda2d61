// A module pass also answers for what it claims of each function's analyses.

#ifndef PASSPORT_CHECK_FUNCTIONCLAIMS_H
#define PASSPORT_CHECK_FUNCTIONCLAIMS_H

#include "llvm/IR/PassManager.h"

namespace passport {

/// Gives every function its analyses, calls \p Run, and tells \p ReportStale of
/// each that is claimed and wrong. What it computed is then dropped.
void checkFunctionClaims(
    llvm::Module &M, llvm::FunctionAnalysisManager &FAM,
    llvm::function_ref<const llvm::PreservedAnalyses &()> Run,
    llvm::function_ref<void(llvm::Function &, llvm::StringRef Analysis)>
        ReportStale);

} // namespace passport

#endif // PASSPORT_CHECK_FUNCTIONCLAIMS_H
