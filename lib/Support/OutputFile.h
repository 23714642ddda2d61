// A file that any number of compilations add to, as in a ThinLTO link. It is
// started once, and each compilation appends all that it has under a lock, so
// their records never interleave and a failed one leaves none.

#ifndef PASSPORT_SUPPORT_OUTPUTFILE_H
#define PASSPORT_SUPPORT_OUTPUTFILE_H

#include "llvm/Support/JSON.h"

namespace passport {

/// Replaces the file at once, or not at all. The error does not name it.
llvm::Error replaceFile(llvm::StringRef Path, llvm::StringRef Bytes);

/// Fails where replaceFile could not even start.
llvm::Error checkReplaceable(llvm::StringRef Path);

/// Replaces the file with one that holds only \p Header.
llvm::Error startOutput(llvm::StringRef Path, llvm::StringRef Header);

/// Appends \p Records. \p Header goes first if the file is a pipe or a device,
/// or has gone since it was started.
llvm::Error appendOutput(llvm::StringRef Path, llvm::StringRef Header,
                         llvm::StringRef Records);

/// Appends \p Record as one line of JSON, with the version of these formats.
llvm::Error appendRecord(llvm::StringRef Path, llvm::json::Object Record);

} // namespace passport

#endif // PASSPORT_SUPPORT_OUTPUTFILE_H
