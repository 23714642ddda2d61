// The assumptions about LLVM that the compiler cannot check, because no
// installed header states them. Each is probed on an object made for the
// purpose, before any real one is touched.

#ifndef PASSPORT_COMPAT_ASSUMPTIONS_H
#define PASSPORT_COMPAT_ASSUMPTIONS_H

#include "llvm/Support/Error.h"

namespace passport::compat {

/// The host must run the LLVM that Passport was built against; see Host.h.
llvm::Error checkHost();

/// The error for a failed probe of \p What.
llvm::Error unknownLayout(const llvm::Twine &What);

} // namespace passport::compat

#endif // PASSPORT_COMPAT_ASSUMPTIONS_H
