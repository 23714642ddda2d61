// Makes the new-PM passes that the table of twins, or a Registry, describes.

#ifndef PASSPORT_NEWPM_TWINFACTORY_H
#define PASSPORT_NEWPM_TWINFACTORY_H

#include "NewPM/FunctionSteps.h"

namespace passport {

/// Null if the table is wrong about this LLVM, which ends the compilation.
template <typename UnitT>
StepPass<UnitT> makeTwin(RunState &State, const Schedule &Planned,
                         unsigned Index);

/// Parses PipelineOptions::Passes, which may name the Registry's passes.
llvm::Expected<llvm::MachineFunctionPassManager>
parseMachinePasses(RunState &State);

} // namespace passport

#endif // PASSPORT_NEWPM_TWINFACTORY_H
