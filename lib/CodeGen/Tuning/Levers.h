// A lever is one way in which a function's pipeline may differ from the
// target's. Each changes the pressure on registers. LeverHazards.h says where
// one may be pulled.

#ifndef PASSPORT_TUNING_LEVERS_H
#define PASSPORT_TUNING_LEVERS_H

#include "passport/Tuning.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <functional>

namespace llvm {
class Function;
class PMTopLevelManager;
class TargetMachine;
class Triple;
} // namespace llvm

namespace passport {

struct PipelineLever {
  /// As tuning files spell it.
  llvm::StringLiteral Name;
  /// The optional pass that it leaves out, by legacy name; or empty, for the
  /// lever that splits critical edges.
  llvm::StringLiteral Omits;
};

llvm::ArrayRef<PipelineLever> getLevers();

/// A lever's bit is at its position in getLevers.
inline LeverSet getEveryLever() { return (1U << getLevers().size()) - 1; }

/// As in "+no-lsr+split-edges".
std::string printLevers(LeverSet Pulled);
llvm::Expected<LeverSet> parseLevers(llvm::StringRef Text);

// LLVM calls these passes optional, but a program may rely on what they do: a
// tail call that keeps a recursion's stack constant, a lowering that no
// selector repeats, or code that fits a limit. A lever is pulled only where the
// function itself shows that none of this is at stake. The file that asks has
// no say, as it may be old, or be for a function that is only alike.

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

// Gives each function a pipeline of its own. The schedule stays the target's,
// and small passes are slipped into it, so a function with no lever pulled is
// compiled as ever, and both pass managers run the same steps.

/// Has the finished schedule of \p Top obey the levers in \p Wanted, on the
/// functions for which \p Choose pulls them.
void steerPipeline(llvm::PMTopLevelManager &Top, LeverSet Wanted,
                   const std::function<LeverSet(llvm::Function &)> &Choose);

} // namespace passport

#endif // PASSPORT_TUNING_LEVERS_H
