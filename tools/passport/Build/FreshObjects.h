// GCC, rustc and GNU ld tell Passport nothing. The only sign that they ran is
// in the .comment sections of the ELF files that a build wrote.

#ifndef PASSPORT_BUILD_FRESHOBJECTS_H
#define PASSPORT_BUILD_FRESHOBJECTS_H

#include "absl/time/time.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Chrono.h"

namespace passport::tool {

/// One file of each kind, or empty ones.
struct FreshObjects {
  struct File {
    /// The second is what the compiler says of itself.
    std::string Path, Compiler;
  };

  /// An object, and a program or library, from a compiler of another LLVM or of
  /// none. The second is a weaker sign, as start files name their GCC.
  File ForeignObject, ForeignProgram;
  /// One with code from Passport's own clang or flang, which did not report it.
  File Unreached;
  /// A program or library from a linker other than lld.
  std::string NotByLld;
};

/// How many compilations had a source of each name, without its folder.
using SourceCounts = llvm::StringMap<size_t>;

/// Looks under the current folder, which may be a whole disk, for no longer
/// than \p Budget. \p Reported is null if some compilations are unknown.
FreshObjects findFreshObjects(llvm::sys::TimePoint<> Since,
                              absl::Duration Budget,
                              const SourceCounts *Reported);

} // namespace passport::tool

#endif // PASSPORT_BUILD_FRESHOBJECTS_H
