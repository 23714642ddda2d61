// `if (skipFunction(F)) return false;`, which the new manager does for a pass.

#ifndef PASSPORT_PORTER_SKIPGUARD_H
#define PASSPORT_PORTER_SKIPGUARD_H

#include "Porter/Inputs.h"

namespace passport::porter {

/// The text to remove, if skipFunction is called only to return before the pass
/// has done anything. Members count as something done if they are \p Kept.
std::optional<Span> findSkipGuard(const Source &S, const LegacyPass &P,
                                  const Inputs &In, bool Kept);

} // namespace passport::porter

#endif // PASSPORT_PORTER_SKIPGUARD_H
