// Compares what a twin says that it did with what it did, and with what its
// legacy pass says. It computes analyses that the plan does not have, so the
// code may come out different.

#ifndef PASSPORT_CHECK_CLAIMCHECKS_H
#define PASSPORT_CHECK_CLAIMCHECKS_H

#include "Check/ResultChecks.h"
#include "NewPM/FunctionSteps.h"
#include <set>

namespace passport {

/// Which analyses twins find. One compilation tries one arrangement.
struct Arrangement {
  /// As PipelineOptions::CheckWithout.
  llvm::StringRef Without;
  /// Those that a twin which changed something could have gone without.
  std::set<std::string> Optional = {};
};

/// \p Twin, under watch. UnitT is Module, Function or MachineFunction.
template <typename UnitT>
StepPass<UnitT> checkClaims(RunState &State, Findings &Out,
                            ResultChecks &Results, Arrangement &Given,
                            const Step &Planned, llvm::Pass &Legacy,
                            StepPass<UnitT> Twin);

} // namespace passport

#endif // PASSPORT_CHECK_CLAIMCHECKS_H
