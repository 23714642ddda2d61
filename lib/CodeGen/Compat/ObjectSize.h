// Bounds on the size of an object whose class is in no installed header. They
// are asked before anything is read at an offset into it.

#ifndef PASSPORT_COMPAT_OBJECTSIZE_H
#define PASSPORT_COMPAT_OBJECTSIZE_H

#include <cstddef>

namespace passport::compat {

/// The size of the allocation that starts at \p Object, which `new` made.
size_t getRoomOnHeap(const void *Object);

/// The bytes from \p Object to the end of the caller's frame that holds it, or
/// 0 if none does.
size_t getRoomOnStack(const void *Object);

} // namespace passport::compat

#endif // PASSPORT_COMPAT_OBJECTSIZE_H
