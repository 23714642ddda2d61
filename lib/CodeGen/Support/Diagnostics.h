#ifndef PASSPORT_SUPPORT_DIAGNOSTICS_H
#define PASSPORT_SUPPORT_DIAGNOSTICS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <string>

namespace passport {

/// \p Text in quotes, with control characters escaped so that a message that
/// holds it stays on one line.
std::string quote(llvm::StringRef Text);

/// \p Text as valid UTF-8, which JSON needs and LLVM's names need not be.
std::string toJSONText(llvm::StringRef Text);

/// "; did you mean 'x'?" for the nearest of \p Known, or nothing if all are
/// far.
std::string suggest(llvm::StringRef Name, llvm::ArrayRef<std::string> Known);

} // namespace passport

#endif // PASSPORT_SUPPORT_DIAGNOSTICS_H
