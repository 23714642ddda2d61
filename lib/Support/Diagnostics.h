#ifndef PASSPORT_SUPPORT_DIAGNOSTICS_H
#define PASSPORT_SUPPORT_DIAGNOSTICS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <string>

namespace passport {

/// \p Text in quotes, with control characters escaped so that a message that
/// holds it stays on one line.
std::string quote(llvm::StringRef Text);

/// As in "1 function" or "2 functions".
std::string countOf(uint64_t Count, llvm::StringRef Noun);

/// "; did you mean 'x'?" for the nearest of \p Known, or nothing if all are
/// far.
std::string suggest(llvm::StringRef Name, llvm::ArrayRef<std::string> Known);

/// A line of -passport-explain, written in one piece as threads write too.
void explain(llvm::StringRef Pass, const llvm::Twine &Fate,
             const llvm::Twine &Why);

/// Ends the host with one line and exit code 1, and removes its unfinished
/// output. An error diagnostic would let it cache wrong code, and LLVM's fatal
/// errors make clang dump its stack and ask for a bug report.
[[noreturn]] void exitOnError(llvm::Error E);

} // namespace passport

#endif // PASSPORT_SUPPORT_DIAGNOSTICS_H
