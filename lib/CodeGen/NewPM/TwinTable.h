// The table of twins: for each legacy pass that LLVM has ported, how to make
// the new-PM pass, and why it is held back if it is.

#ifndef PASSPORT_NEWPM_TWINTABLE_H
#define PASSPORT_NEWPM_TWINTABLE_H

#include "llvm/CodeGen/MachinePassManager.h"

namespace llvm {
class Pass;
class TargetPassConfig;
} // namespace llvm

namespace passport {

/// What a twin's arguments can be read from.
struct TwinSource {
  const llvm::Pass &Legacy;
  const llvm::TargetPassConfig &Config;
};

struct Twin {
  enum Trait : unsigned {
    /// The legacy pass never asks optnone or -opt-bisect-limit whether to run.
    /// Without this, it is the legacy pass that answers them.
    Unconditional = 1 << 0,
    /// The twin does for an optnone function what the legacy pass does.
    KnowsOptNone = 1 << 1,
    /// Later passes read its decisions, and only from their own side.
    LeavesDecisions = 1 << 2,
    /// It is held back even if it is asked for.
    CannotBeMade = 1 << 3,
    /// It keeps a function's garbage collection roots where the legacy assembly
    /// printer does not look.
    LosesRoots = 1 << 4,
    /// LLVM gives it the name of another class.
    Misnamed = 1 << 5,
    /// It keeps up to date what the legacy pass does, but does not say so.
    Underclaims = 1 << 6,
    /// It does not see the profile of -basic-block-sections=FILE.
    MissesBlockProfile = 1 << 7,
    /// It asks for analyses that the legacy pass builds by hand.
    AsksForHandBuilt = 1 << 8,
    /// The legacy pass uses more of a wrapper than the result that is lent.
    CannotBeAdapted = 1 << 9,
  };

  /// The legacy name.
  llvm::StringLiteral Name;
  unsigned Traits = 0;
  /// The twin as pipeline text, where that is not its legacy name.
  llvm::StringLiteral Text = "";
  /// Why it is not used unless asked for, if it is not.
  llvm::StringLiteral HeldBack = "";
  /// The parameters that follow Text in angle brackets.
  std::string (*Parameters)(const TwinSource &) = nullptr;
  /// Makes a machine pass whose arguments have no spelling as text.
  void (*Add)(llvm::MachineFunctionPassManager &, const TwinSource &) = nullptr;
  /// An option that only the legacy pass obeys.
  llvm::StringLiteral Ignores = "";

  bool has(Trait T) const { return (Traits & T) != 0; }
  std::string getText(const TwinSource &From) const;
};

// These apply to a whole manager of such passes too.
constexpr llvm::StringLiteral LoopPassReason =
    "the new manager would first put loops in LCSSA form";
constexpr llvm::StringLiteral RegionPassReason =
    "the new manager has no region passes, and its arguments cannot be read "
    "back";

/// Sorted by name.
llvm::ArrayRef<Twin> getTwins();
const Twin *findTwin(llvm::StringRef Name);

} // namespace passport

#endif // PASSPORT_NEWPM_TWINTABLE_H
