#ifndef PASSPORT_NEWPM_PLANBUILDER_H
#define PASSPORT_NEWPM_PLANBUILDER_H

#include "NewPM/FunctionSteps.h"

namespace passport {

/// Gets to wrap each twin as the pipeline is built.
class TwinWatcher {
public:
  virtual ~TwinWatcher() = default;
  virtual StepPass<llvm::Function> watch(const Step &Planned,
                                         llvm::Pass &Legacy,
                                         StepPass<llvm::Function> Twin) = 0;
  virtual StepPass<llvm::MachineFunction>
  watch(const Step &Planned, llvm::Pass &Legacy,
        StepPass<llvm::MachineFunction> Twin) = 0;
  virtual StepPass<llvm::Module> watch(const Step &Planned, llvm::Pass &Legacy,
                                       StepPass<llvm::Module> Twin) = 0;
};

/// Builds the new-PM pipeline for \p Planned, and runs it on \p M. \p Watcher
/// may be null.
llvm::Error runPlan(llvm::Module &M, const Schedule &Planned, RunState &State,
                    TwinWatcher *Watcher);

} // namespace passport

#endif // PASSPORT_NEWPM_PLANBUILDER_H
