// What `release` adds to the embedded model. A function that asks to be small
// gets one variant for each architecture, which costs no rehearsal, and one on
// which the model is a gamble gets LLVM's heuristic.

#ifndef PASSPORT_TUNING_RELEASESELECTOR_H
#define PASSPORT_TUNING_RELEASESELECTOR_H

#include "passport/MachinePass.h"
#include "passport/Model.h"

namespace passport {

/// \p Embedded is null on a target that it does not serve.
void addReleaseSelector(Registry &R,
                        const std::shared_ptr<const Model> &Embedded);

} // namespace passport

#endif // PASSPORT_TUNING_RELEASESELECTOR_H
