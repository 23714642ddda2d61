// Size remarks and -print-changed, which the legacy manager makes round each
// pass. These have LLVM's own code make them round any step.

#ifndef PASSPORT_NEWPM_CHANGEREPORTS_H
#define PASSPORT_NEWPM_CHANGEREPORTS_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringMap.h"

namespace llvm {
class Function;
class MachineFunction;
class Module;
class Pass;
} // namespace llvm

namespace passport {

/// The legacy manager remembers each function's size as of its last remark, and
/// makes none for a manager of passes. So does this.
class ReportedSizes {
public:
  explicit ReportedSizes(llvm::Module &M);

  /// Call it as a group of function passes starts on \p F.
  void begin(llvm::Function &F);

  /// Each calls \p Run, and reports what changed as the work of \p Legacy.
  void reportChanges(llvm::Pass &Legacy, llvm::Module &M,
                     llvm::function_ref<void()> Run);
  void reportChanges(llvm::Pass &Legacy, llvm::Function &F,
                     llvm::function_ref<void()> Run);
  static void reportChanges(llvm::Pass &Legacy, llvm::MachineFunction &MF,
                            llvm::function_ref<void()> Run);

private:
  const bool IsWanted;
  llvm::StringMap<std::pair<unsigned, unsigned>> InModule;
  unsigned OfFunction = 0;
};

} // namespace passport

#endif // PASSPORT_NEWPM_CHANGEREPORTS_H
