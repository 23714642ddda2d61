// Compares what a twin says that it did with what it did, and with what its
// legacy pass says. It computes analyses that the plan does not have, so the
// code may come out different.

#ifndef PASSPORT_CHECK_CLAIMCHECKS_H
#define PASSPORT_CHECK_CLAIMCHECKS_H

#include "Check/ResultChecks.h"
#include "NewPM/FunctionSteps.h"

namespace passport {

/// \p Twin, under watch. UnitT is Module, Function or MachineFunction.
template <typename UnitT>
StepPass<UnitT> checkClaims(RunState &State, Findings &Out,
                            ResultChecks &Results, const Step &Planned,
                            llvm::Pass &Legacy, StepPass<UnitT> Twin);

} // namespace passport

#endif // PASSPORT_CHECK_CLAIMCHECKS_H
