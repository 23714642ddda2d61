// Passport keeps machine functions in MachineModuleInfo, as the legacy manager
// does. LLVM's new manager keeps each as the result of MachineFunctionAnalysis,
// and that is where a twin which was written for it looks. So they are moved
// there for as long as such a twin runs.

#ifndef PASSPORT_COMPAT_MACHINECODELOAN_H
#define PASSPORT_COMPAT_MACHINECODELOAN_H

#include "llvm/IR/PassManager.h"

namespace llvm {
class MachineFunction;
class MachineModuleInfo;
} // namespace llvm

namespace passport::compat {

class MachineCodeLoan {
public:
  /// Make it before LLVM's analyses are registered with \p FAM. If \p
  /// IsOnlyThere,
  /// \p MMI has no machine code during a loan, just as under LLVM's own
  /// manager.
  MachineCodeLoan(llvm::MachineModuleInfo &MMI,
                  llvm::FunctionAnalysisManager &FAM, bool IsOnlyThere);
  MachineCodeLoan(const MachineCodeLoan &) = delete;
  MachineCodeLoan &operator=(const MachineCodeLoan &) = delete;

  /// Calls \p Run, a twin on \p Only or else on all of \p M. It may make
  /// machine functions, and free them.
  void lendFor(llvm::Module &M, llvm::Function *Only,
               llvm::function_ref<void()> Run);

private:
  std::unique_ptr<llvm::MachineFunction> take(llvm::Function &F);
  void takeBack(llvm::Function &F);

  llvm::MachineModuleInfo &MMI;
  llvm::FunctionAnalysisManager &FAM;
  const bool IsOnlyThere;
  bool IsLending = false;
  /// Those whose results have been made during this loan.
  llvm::SmallPtrSet<llvm::Function *, 1> Lent;
};

/// Whether LLVM's own manager frees machine code after a module pass that gives
/// \p PA.
bool freesMachineCode(const llvm::PreservedAnalyses &PA);

} // namespace passport::compat

#endif // PASSPORT_COMPAT_MACHINECODELOAN_H
