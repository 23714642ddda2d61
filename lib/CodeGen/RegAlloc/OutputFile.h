// A file that any number of compilations add to, as in a ThinLTO link. It is
// started once, and each compilation appends all that it has in one write, so
// their records never interleave and a failed one leaves none.

#ifndef PASSPORT_REGALLOC_OUTPUTFILE_H
#define PASSPORT_REGALLOC_OUTPUTFILE_H

#include "llvm/Support/Error.h"

namespace passport {

/// Replaces the file with one that holds only \p Header.
llvm::Error startOutput(llvm::StringRef Path, llvm::StringRef Header);

/// Appends \p Records. \p Header goes first if the file is a pipe or a device,
/// or has gone since it was started.
llvm::Error appendOutput(llvm::StringRef Path, llvm::StringRef Header,
                         llvm::StringRef Records);

} // namespace passport

#endif // PASSPORT_REGALLOC_OUTPUTFILE_H
