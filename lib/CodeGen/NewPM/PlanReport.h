#ifndef PASSPORT_NEWPM_PLANREPORT_H
#define PASSPORT_NEWPM_PLANREPORT_H

#include "NewPM/RunState.h"

namespace passport {

/// Writes each step and its side to the plan file; see docs/formats.md.
llvm::Error writePlan(RunState &State, const Schedule &Planned);

} // namespace passport

#endif // PASSPORT_NEWPM_PLANREPORT_H
