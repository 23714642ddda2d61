#ifndef PASSPORT_NEWPM_PLANBUILDER_H
#define PASSPORT_NEWPM_PLANBUILDER_H

#include "NewPM/FunctionSteps.h"
#include "NewPM/RunState.h"
#include <variant>

namespace passport {

/// Gets to wrap each twin as the pipeline is built.
class TwinWatcher {
public:
  virtual ~TwinWatcher() = default;

  using AnyTwin =
      std::variant<StepPass<llvm::Module> *, StepPass<llvm::Function> *,
                   StepPass<llvm::MachineFunction> *>;
  virtual void watch(const Step &Planned, llvm::Pass &Legacy, AnyTwin Twin) = 0;
};

/// Builds the new-PM pipeline for \p Planned, and runs it on \p M. \p Watcher
/// may be null.
llvm::Error runPlan(llvm::Module &M, const Schedule &Planned, RunState &State,
                    TwinWatcher *Watcher);

/// Writes each step and its side to the plan file; see docs/formats.md.
llvm::Error writePlan(RunState &State, const Schedule &Planned);

} // namespace passport

#endif // PASSPORT_NEWPM_PLANBUILDER_H
