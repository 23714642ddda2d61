// What `release` gives a function that asks to be small: one variant for each
// architecture, which costs no rehearsal.

#ifndef PASSPORT_TUNING_SIZEDEFAULT_H
#define PASSPORT_TUNING_SIZEDEFAULT_H

#include "passport/MachinePass.h"
#include "passport/Model.h"

namespace passport {

/// Adds a PolicySelector, if there is a variant for the target. \p Embedded has
/// the other functions, or is null.
void addReleaseSelector(Registry &R,
                        const std::shared_ptr<const Model> &Embedded);

} // namespace passport

#endif // PASSPORT_TUNING_SIZEDEFAULT_H
