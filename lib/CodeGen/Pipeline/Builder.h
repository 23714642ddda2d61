#ifndef PASSPORT_PIPELINE_BUILDER_H
#define PASSPORT_PIPELINE_BUILDER_H

#include "Pipeline/Plan.h"
#include "Pipeline/RunState.h"

namespace passport {

/// Builds the new-PM pipeline for \p Planned, and runs it on \p M.
llvm::Error runPlan(llvm::Module &M, const Schedule &Planned, RunState &State);

} // namespace passport

#endif // PASSPORT_PIPELINE_BUILDER_H
