// The new manager calls nothing before a module's first pass, or after its
// last. A port calls doInitialization at its first function, and doFinalization
// as it dies. That is the same only if each keeps to the pass's own members,
// and reads nothing of the module that a pass could have changed.

#ifndef PASSPORT_PORTER_MODULEHOOKS_H
#define PASSPORT_PORTER_MODULEHOOKS_H

#include "Porter/LegacyPass.h"

namespace passport::porter {

/// Refuses a pass unless it can show that.
Error checkModuleHooks(const Source &S, const LegacyPass &P);

} // namespace passport::porter

#endif // PASSPORT_PORTER_MODULEHOOKS_H
