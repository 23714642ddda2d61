#ifndef PASSPORT_SUPPORT_ASSERT_H
#define PASSPORT_SUPPORT_ASSERT_H

#include "llvm/Support/ErrorHandling.h"

/// As assert. NDEBUG cannot be its switch: that must be as it was for LLVM,
/// some of whose classes have members only where it is not defined.
#ifdef PASSPORT_ASSERTIONS
#define PASSPORT_ASSERT(...)                                                   \
  ((__VA_ARGS__)                                                               \
       ? void()                                                                \
       : ::llvm::llvm_unreachable_internal("assertion failed: " #__VA_ARGS__,  \
                                           __FILE_NAME__, __LINE__))
#else
#define PASSPORT_ASSERT(...) void(false && (__VA_ARGS__))
#endif

#endif
