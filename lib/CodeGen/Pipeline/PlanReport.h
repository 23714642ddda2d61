#ifndef PASSPORT_PIPELINE_PLANREPORT_H
#define PASSPORT_PIPELINE_PLANREPORT_H

#include "Pipeline/RunState.h"

namespace passport {

/// Writes each step and its side to the plan file; see docs/formats.md.
llvm::Error writePlan(RunState &State, const Schedule &Planned);

} // namespace passport

#endif // PASSPORT_PIPELINE_PLANREPORT_H
