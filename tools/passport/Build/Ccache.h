// Ccache hashes a compiler's arguments, and Passport's are not among them. So
// it is given a file that describes them, and its log tells what it served.

#ifndef PASSPORT_BUILD_CCACHE_H
#define PASSPORT_BUILD_CCACHE_H

#include "Process/WorkFolder.h"
#include <map>

namespace passport::tool {

/// Clang's compilations that ccache served.
struct CcacheHits {
  size_t Objects = 0, ForLTO = 0, Probes = 0;
};

/// Sets \p Variables so that ccache serves only what was compiled with these
/// \p Inputs, and nothing at all if \p MustCompile.
llvm::Error prepareCcache(llvm::StringRef Inputs, bool MustCompile,
                          const WorkFolder &Work,
                          std::map<std::string, std::string> &Variables);

CcacheHits readCcacheHits(const WorkFolder &Work);

} // namespace passport::tool

#endif // PASSPORT_BUILD_CCACHE_H
