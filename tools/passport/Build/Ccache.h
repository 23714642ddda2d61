// Ccache hashes a compiler's arguments, and Passport's are not among them, so
// it is given a description of those. When it serves an object, no compiler
// runs to report it. So each compiler's records are kept in ccache's folder,
// under the key of its result, and ccache's log tells which results were
// served.

#ifndef PASSPORT_BUILD_CCACHE_H
#define PASSPORT_BUILD_CCACHE_H

#include "Process/ScratchFile.h"
#include "Support/BuildRecord.h"
#include <map>

namespace passport::tool {

/// The compilations by any clang that ccache served, but for probes.
struct CcacheHits {
  /// Those whose records were found, and those of which nothing is known.
  size_t Recalled = 0, Unknown = 0;
};

/// Sets \p Variables so that ccache serves only what was compiled with these
/// \p Inputs, and nothing at all if \p MustCompile.
llvm::Error prepareCcache(llvm::StringRef Inputs, bool MustCompile,
                          const WorkFolder &Work,
                          std::map<std::string, std::string> &Variables);

/// Keeps those of \p Records whose objects ccache stored, and adds those of the
/// objects that it served.
CcacheHits settleWithCcache(const WorkFolder &Work,
                            std::vector<BuildRecord> &Records);

} // namespace passport::tool

#endif // PASSPORT_BUILD_CCACHE_H
