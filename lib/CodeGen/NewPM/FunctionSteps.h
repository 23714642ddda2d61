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

template <typename UnitT>
StepPass<UnitT> makeNativeStep(RunState &State, AnalysisLifetimes Lifetimes,
                               StepPass<UnitT> Twin);
template <typename UnitT>
StepPass<UnitT> makeAnalysisStep(RunState &State, AnalysisLifetimes Lifetimes);
template <typename UnitT>
StepPass<UnitT> makeAdaptedStep(RunState &State, AnalysisLifetimes Lifetimes);

} // namespace passport

#endif // PASSPORT_NEWPM_FUNCTIONSTEPS_H
