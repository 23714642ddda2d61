#ifndef PASSPORT_DRIVER_BUILDREPORTER_H
#define PASSPORT_DRIVER_BUILDREPORTER_H

#include "Check/Inspector.h"

namespace passport {

/// Tells `passport build` what became of a module, and saves it if asked to.
/// Make it before the advisors join \p R, so that their work is counted.
std::unique_ptr<Inspector> createBuildReporter(const BuildOptions &Opts,
                                               bool NewPM, Registry &R);

} // namespace passport

#endif // PASSPORT_DRIVER_BUILDREPORTER_H
