// LLVM does not export the key of AllAnalysesOn<MachineFunction>. Each library
// therefore has a copy that no other recognises, and a pass that names the set
// must be made to name its members.

#ifndef PASSPORT_COMPAT_WHOLESET_H
#define PASSPORT_COMPAT_WHOLESET_H

#include "Compat/AnalysisLoan.h"
#include "Compat/NewPassManager.h"

namespace passport::compat {

/// Preserves each result that \p AM holds for \p MF, and each of LLVM's machine
/// analyses, that is \p Wanted.
inline void preserveEach(llvm::PreservedAnalyses &PA, llvm::MachineFunction &MF,
                         llvm::MachineFunctionAnalysisManager &AM,
                         llvm::function_ref<bool(llvm::AnalysisKey *)> Wanted) {
  auto Add = [&](llvm::AnalysisKey *Key) {
    if (Wanted(Key))
      PA.preserve(Key);
  };
  forEachResult(AM, MF, Add);
  for (const LendableAnalysis &Analysis : getLendableAnalyses())
    Add(Analysis.Key());
}

} // namespace passport::compat

#endif // PASSPORT_COMPAT_WHOLESET_H
