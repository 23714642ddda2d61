// Size remarks and -print-changed, which the legacy manager makes round each
// pass. These have LLVM's own code make them round any step.

#ifndef PASSPORT_NEWPM_CHANGEREPORTS_H
#define PASSPORT_NEWPM_CHANGEREPORTS_H

#include "llvm/ADT/STLFunctionalExtras.h"

namespace llvm {
class Function;
class MachineFunction;
class Module;
class Pass;
} // namespace llvm

namespace passport {

/// Each calls \p Run, and reports what changed as the work of \p Legacy.
void reportChanges(llvm::Pass &Legacy, llvm::Module &M,
                   llvm::function_ref<void()> Run);
void reportChanges(llvm::Pass &Legacy, llvm::Function &F,
                   llvm::function_ref<void()> Run);
void reportChanges(llvm::Pass &Legacy, llvm::MachineFunction &MF,
                   llvm::function_ref<void()> Run);

} // namespace passport

#endif // PASSPORT_NEWPM_CHANGEREPORTS_H
