#ifndef PASSPORT_NEWPM_PLANBUILDER_H
#define PASSPORT_NEWPM_PLANBUILDER_H

#include "NewPM/Plan.h"
#include "NewPM/RunState.h"

namespace passport {

/// Builds the new-PM pipeline for \p Planned, and runs it on \p M.
llvm::Error runPlan(llvm::Module &M, const Schedule &Planned, RunState &State);

} // namespace passport

#endif // PASSPORT_NEWPM_PLANBUILDER_H
