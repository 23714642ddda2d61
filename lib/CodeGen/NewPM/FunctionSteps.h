// The steps of an EachFunction group as new-PM passes: a twin, a shared
// analysis, or an adaptor round a legacy pass. UnitT is Function or
// MachineFunction.

#ifndef PASSPORT_NEWPM_FUNCTIONSTEPS_H
#define PASSPORT_NEWPM_FUNCTIONSTEPS_H

#include "NewPM/AnalysisLifetimes.h"
#include "NewPM/RunState.h"

namespace passport {

template <typename UnitT>
using StepPass = std::unique_ptr<compat::AnyPass<UnitT>>;

/// With no \p Twin, it computes a shared analysis or else adapts the legacy
/// pass.
template <typename UnitT>
StepPass<UnitT> makeStep(RunState &State, AnalysisLifetimes Lifetimes,
                         StepPass<UnitT> Twin);

} // namespace passport

#endif // PASSPORT_NEWPM_FUNCTIONSTEPS_H
