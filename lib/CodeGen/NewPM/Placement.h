// Decides, for each step of a plan, whether its twin runs or the legacy pass.

#ifndef PASSPORT_NEWPM_PLACEMENT_H
#define PASSPORT_NEWPM_PLACEMENT_H

#include "NewPM/Plan.h"
#include "passport/Options.h"

namespace llvm {
class Function;
} // namespace llvm

namespace passport {

struct Placement {
  enum class Side {
    Native,
    Adapted,
    /// A legacy analysis that no adapted pass would look at.
    Skipped,
  };

  Side On = Side::Adapted;
  /// Why it is not native.
  std::string Reason;
};

/// What the choice of side depends on, beyond the plan and the options.
struct FunctionTraits {
  static constexpr unsigned NumKinds = 4;

  bool OptNone = false;
  bool HasCollector = false;
  // These three are the same for all of a module's functions.
  bool IsBisected = false;
  bool HasBlockProfile = false;
  bool WantsHotness = false;

  FunctionTraits with(const llvm::Function &F) const;
  unsigned getKind() const {
    return (OptNone ? 1 : 0) + (HasCollector ? 2 : 0);
  }
};

/// Every name in -passport-native and -passport-legacy must be a pass that can
/// go to that side.
llvm::Error checkForcedPasses(const Plan &Steps, const PipelineOptions &Opts);

/// One placement for each step.
std::vector<Placement> place(const Plan &Steps, const PipelineOptions &Opts,
                             FunctionTraits Traits);

} // namespace passport

#endif // PASSPORT_NEWPM_PLACEMENT_H
