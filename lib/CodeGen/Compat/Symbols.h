// A pass manager knows an analysis by the address of its key, and crashes on an
// address that nobody registered. A library's symbols tell which addresses it
// might ask for, and what they are called.

#ifndef PASSPORT_COMPAT_SYMBOLS_H
#define PASSPORT_COMPAT_SYMBOLS_H

#include "llvm/ADT/StringRef.h"
#include <string>
#include <vector>

namespace passport::compat {

struct StaticMember {
  void *Address;
  std::string Class;
};

/// The static members called \p Member that are defined or used by the library
/// that holds \p Inside. Stripping a library loses those that it hides.
std::vector<StaticMember> findStaticMembers(const void *Inside,
                                            llvm::StringRef Member);

} // namespace passport::compat

#endif // PASSPORT_COMPAT_SYMBOLS_H
