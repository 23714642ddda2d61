// LLVM calls these passes optional, but a program may rely on what they do: a
// tail call that keeps a recursion's stack constant, a lowering that no
// selector repeats, or code that fits a limit. A lever is pulled only where the
// function itself shows that none of this is at stake. The file that asks has
// no say, as it may be old, or be for a function that is only alike.

#ifndef PASSPORT_TUNING_LEVERHAZARDS_H
#define PASSPORT_TUNING_LEVERHAZARDS_H

#include "Tuning/Levers.h"

namespace llvm {
class Function;
class PMTopLevelManager;
class TargetMachine;
class Triple;
} // namespace llvm

namespace passport {

struct LeverHazard {
  /// Those that may not be pulled.
  LeverSet Barred = 0;
  /// As in "it may end in a tail call".
  llvm::StringRef Why;
};

/// \p F must be as code generation finds it.
LeverHazard findLeverHazard(const llvm::Function &F,
                            const llvm::Triple &Target);

/// The same, with what the passes of \p Top add to it.
LeverHazard findLeverHazard(const llvm::Function &F,
                            const llvm::TargetMachine &TM,
                            llvm::PMTopLevelManager &Top);

} // namespace passport

#endif // PASSPORT_TUNING_LEVERHAZARDS_H
