// How Passport came into the process. HostGuard.cpp has refused any host that
// exports another LLVM.

#ifndef PASSPORT_COMPAT_HOST_H
#define PASSPORT_COMPAT_HOST_H

#include <string>

namespace passport::compat {

/// The file that holds Passport, or nothing if that is the program itself.
std::string getOwnFile();

/// Whether LLVM is on the call stack. While Passport is being loaded, that
/// tells a plugin from a library that a program links.
bool isCalledByLLVM();

/// For a host that is asking for a pass plugin. If Passport's LLVM is neither
/// calling nor in use, that host hides one of its own.
bool hidesItsLLVM();

} // namespace passport::compat

#endif // PASSPORT_COMPAT_HOST_H
