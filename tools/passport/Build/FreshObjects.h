#ifndef PASSPORT_BUILD_FRESHOBJECTS_H
#define PASSPORT_BUILD_FRESHOBJECTS_H

#include "llvm/Support/Chrono.h"

namespace passport::tool {

struct FreshObject {
  /// The second is what the compiler says of itself, in the object's .comment.
  std::string Path, Compiler;
};

/// An ELF file under the current folder that was written since \p Start. GCC
/// and rustc tell Passport nothing, so this is the only sign that they ran.
std::optional<FreshObject> findFreshObject(llvm::sys::TimePoint<> Start);

} // namespace passport::tool

#endif // PASSPORT_BUILD_FRESHOBJECTS_H
