// What the levers do that add a step to the pipeline. Each finds its analyses
// through the pass that it is given, and keeps those that outlast it up to
// date.

#ifndef PASSPORT_TUNING_LEVERACTIONS_H
#define PASSPORT_TUNING_LEVERACTIONS_H

#include "Tuning/Levers.h"

namespace passport {

/// Before PHI elimination: splits each critical edge on which a PHI's value
/// lives on.
PipelineLever::Action splitCriticalEdges;

/// After block placement: orders the blocks for few and short jumps, however
/// often each runs.
PipelineLever::Action layOutCompactly;

/// After block placement: replaces each hot jump by a copy of the code that it
/// leads to, as far as the next one.
PipelineLever::Action copyHotTails;

/// After the machine scheduler: schedules again, as -misched=ilpmin does.
PipelineLever::Action scheduleForLeastILP;

} // namespace passport

#endif // PASSPORT_TUNING_LEVERACTIONS_H
