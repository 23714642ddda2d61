// Passes that cannot act on some functions, and a cheap test for each. The new
// manager leaves such a pass out, and the analyses that only it would use.

#ifndef PASSPORT_NEWPM_IDLEPASSES_H
#define PASSPORT_NEWPM_IDLEPASSES_H

#include "llvm/IR/PassManager.h"

namespace llvm {
class MachineFunction;
} // namespace llvm

namespace passport {

/// A function, just before some pass.
struct IdleSubject {
  llvm::Function &IR;
  /// Null for a pass on IR.
  const llvm::MachineFunction *Code;
  llvm::FunctionAnalysisManager &FAM;
  /// Whether no pass has changed the IR since it was verified.
  bool IsVerified;
};

using IdleTest = bool (*)(const IdleSubject &);

struct IdlePass {
  /// The legacy name.
  llvm::StringLiteral Name;
  IdleTest IsIdle;
  /// When it is left out, and why that changes nothing.
  llvm::StringLiteral Reason;
  /// Whether it gives the same code if every register has no reaching
  /// definition. It may be null.
  IdleTest IgnoresDefinitions = nullptr;
};

llvm::ArrayRef<IdlePass> getIdlePasses();
const IdlePass *findIdlePass(llvm::StringRef Name);

/// Whether this is an analysis of LLVM's that changes no code, so that nothing
/// shows whether it ran.
bool isPureAnalysis(llvm::StringRef Name);

} // namespace passport

#endif // PASSPORT_NEWPM_IDLEPASSES_H
