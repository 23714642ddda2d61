// The assumptions about LLVM that the compiler cannot check, because no
// installed header states them. Each is probed on an object made for the
// purpose, before any real one is touched.

#ifndef PASSPORT_COMPAT_ASSUMPTIONS_H
#define PASSPORT_COMPAT_ASSUMPTIONS_H

#include "llvm/Support/Error.h"

namespace passport::compat {

/// For the command, which HostGuard.cpp does not guard.
llvm::Error checkRelease();

/// The error for a failed probe of \p What.
llvm::Error unknownLayout(const llvm::Twine &What);

} // namespace passport::compat

#endif // PASSPORT_COMPAT_ASSUMPTIONS_H
