// The scheduler keeps each register pressure limit until the reserved registers
// change, as they do whenever a function with a frame pointer follows one
// without. AArch64 has about 190 limits, and each takes a walk over all its
// register classes. With a scheduler for each set of reserved registers, they
// are worked out once.

#ifndef PASSPORT_NEWPM_KEPTSCHEDULERS_H
#define PASSPORT_NEWPM_KEPTSCHEDULERS_H

#include "NewPM/FunctionSteps.h"

namespace passport {

/// Whether the step is a scheduler whose limits are costly, and depend on
/// nothing but the subtarget and those registers. AMDGPU's, for one, depend on
/// the function.
bool gainsByKeptSchedulers(const Step &Planned, const llvm::TargetMachine &TM);

StepPass<llvm::MachineFunction> makeKeptSchedulers(RunState &State);

} // namespace passport

#endif // PASSPORT_NEWPM_KEPTSCHEDULERS_H
