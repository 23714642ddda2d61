// What differs between LLVM's releases. Each has a folder beside this file, and
// the build puts that of its own LLVM on the include path. docs/releases.md
// says what a folder holds, and how to add one.

#ifndef PASSPORT_COMPAT_RELEASE_H
#define PASSPORT_COMPAT_RELEASE_H

#include "ReleaseAPI.h" // IWYU pragma: export

namespace passport::compat {

/// Whether this LLVM's passes are known to be those that the release's tables
/// were checked against.
constexpr bool HasCheckedPasses = PASSPORT_SHORTCUTS;

} // namespace passport::compat

#endif // PASSPORT_COMPAT_RELEASE_H
