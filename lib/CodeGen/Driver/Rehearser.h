#ifndef PASSPORT_DRIVER_REHEARSER_H
#define PASSPORT_DRIVER_REHEARSER_H

#include "passport/MachinePass.h"

namespace passport {

/// Adds the provider of Rehearsal. Other plugins' passes do not run in one, as
/// they may have effects beyond the code.
void addRehearsal(Registry &R);

} // namespace passport

#endif // PASSPORT_DRIVER_REHEARSER_H
