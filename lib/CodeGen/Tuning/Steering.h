// Gives each function a pipeline of its own. The schedule stays the target's,
// and small passes are slipped into it, so a function with no lever pulled is
// compiled as ever, and both pass managers run the same steps.

#ifndef PASSPORT_TUNING_STEERING_H
#define PASSPORT_TUNING_STEERING_H

#include "passport/Tuning.h"
#include "llvm/ADT/DenseMap.h"

namespace llvm {
class Function;
class PMTopLevelManager;
} // namespace llvm

namespace passport {

class Registry;

/// A provider. Whatever chooses levers writes them here, before any pass runs.
struct PulledLevers {
  llvm::DenseMap<const llvm::Function *, LeverSet> Of;
  /// For those that have `weights`.
  llvm::DenseMap<const llvm::Function *, const BranchCounts *> Branches;
};

/// Has the finished schedule of \p Top obey the levers in \p Wanted, on the
/// functions for which \p R's provider pulls them.
void steerPipeline(llvm::PMTopLevelManager &Top, LeverSet Wanted,
                   const Registry &R);

} // namespace passport

#endif // PASSPORT_TUNING_STEERING_H
