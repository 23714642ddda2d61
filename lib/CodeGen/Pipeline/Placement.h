// Decides, for each step of a plan, whether its twin runs or the legacy pass.

#ifndef PASSPORT_PIPELINE_PLACEMENT_H
#define PASSPORT_PIPELINE_PLACEMENT_H

#include "Pipeline/Plan.h"
#include "passport/Options.h"

namespace passport {

struct Placement {
  enum class Side {
    Native,
    Adapted,
    /// An analysis that no pass on its side would look at.
    Skipped,
  };

  Side On = Side::Adapted;
  /// Why a step that has a twin is adapted.
  std::string Reason;

  bool operator==(const Placement &Other) const { return On == Other.On; }
};

/// What may tell a pass not to run.
struct Gates {
  bool OptNone = false;
  bool Bisection = false;
};

/// Every name in -passport-native and -passport-legacy must be a pass that can
/// go to that side.
llvm::Error checkForcedPasses(const Plan &Steps, const PipelineOptions &Opts);

/// One placement for each step.
std::vector<Placement> place(const Plan &Steps, const PipelineOptions &Opts,
                             Gates Gated);

} // namespace passport

#endif // PASSPORT_PIPELINE_PLACEMENT_H
