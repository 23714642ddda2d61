// What the levers do that edit a function's IR before the first pass. Each goes
// by the weights of its branches, and leaves what seldom runs as it is.

#ifndef PASSPORT_TUNING_LEVEREDITS_H
#define PASSPORT_TUNING_LEVEREDITS_H

#include "Tuning/Levers.h"

namespace passport {

/// Repeats the body of each small, hot innermost loop, with all its tests.
/// Values that move between registers on every turn then need not.
PipelineLever::Edit unrollLoops;

/// Unrolls those whose turns are many, and can be counted on entry.
PipelineLever::Edit unrollCountedLoops;

/// Repeats a cheap computation where it is used, if that is less often.
PipelineLever::Edit sinkToUses;

/// Repeats an address that is a constant away from another where it is used,
/// however often that is, so that it holds no register.
PipelineLever::Edit sinkOffsets;

} // namespace passport

#endif // PASSPORT_TUNING_LEVEREDITS_H
