// A lever is one way in which a function's pipeline may differ from the
// target's.

#ifndef PASSPORT_TUNING_LEVERS_H
#define PASSPORT_TUNING_LEVERS_H

#include "passport/Tuning.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace llvm {
class Function;
class Pass;
class Triple;
} // namespace llvm

namespace passport {

class Registry;

struct PipelineLever {
  enum Place { Omitting, Before, After, AtStart };
  /// \p From is a pass at that place, and has its analyses.
  using Action = bool(llvm::MachineFunction &MF, llvm::Pass &From);
  using Edit = void(llvm::Function &F, const Registry &R);

  /// As tuning files spell it.
  llvm::StringLiteral Name;
  /// By legacy name. It is left out wherever it runs, or else the lever acts
  /// beside its last run.
  llvm::StringLiteral Pass;
  Place Where = Omitting;
  Action *Act = nullptr;
  /// In place of an action, the function is given this attribute.
  llvm::StringLiteral Attribute = "", Value = "";
  /// What it does to the IR at the start.
  Edit *Change = nullptr;
};

/// A lever's bit is at its position here.
llvm::ArrayRef<PipelineLever> getLevers();

inline LeverSet getEveryLever() { return (1U << getLevers().size()) - 1; }

/// Those that are tried on functions that ask to be small.
LeverSet getSizeLevers();

/// As in "+no-lsr+split-edges".
std::string printLevers(LeverSet Pulled);
llvm::Expected<LeverSet> parseLevers(llvm::StringRef Text);

/// For names that the code spells out.
inline LeverSet leversOf(llvm::StringRef Text) {
  return llvm::cantFail(parseLevers(Text));
}

// LLVM calls these passes optional, but a program may rely on what they do: a
// tail call that keeps a recursion's stack constant, a lowering that no
// selector repeats, or code that fits a limit. A lever is pulled only where the
// function itself shows that none of this is at stake. The file that asks has
// no say, as it may be old, or be for a function that is only alike.

struct LeverHazard {
  /// Levers that may not be pulled, and why.
  llvm::SmallVector<std::pair<LeverSet, llvm::StringRef>, 1> Reasons;

  /// Does nothing if there is no reason.
  void bar(llvm::StringRef Names, llvm::StringRef Why);
  LeverSet getBarred() const;
  /// As in "+no-cgp, since it may end in a tail call".
  std::string describe(LeverSet Wanted) const;
};

/// \p F must be as code generation finds it.
LeverHazard findLeverHazard(const llvm::Function &F,
                            const llvm::Triple &Target);

/// The same, with what the subtarget and the pipeline add to it.
LeverHazard findLeverHazard(const llvm::Function &F, const Registry &R);

} // namespace passport

#endif // PASSPORT_TUNING_LEVERS_H
