#ifndef PASSPORT_SUPPORT_WRITEALL_H
#define PASSPORT_SUPPORT_WRITEALL_H

#include "llvm/ADT/StringRef.h"
#include <system_error>

namespace passport {

/// Writes \p Bytes to \p FD. A closed pipe or a limit on the size of files is
/// an error, and raises no signal in the host.
std::error_code writeAll(int FD, llvm::StringRef Bytes);

} // namespace passport

#endif // PASSPORT_SUPPORT_WRITEALL_H
