// Which LLVM the process runs. A host with an LLVM of its own loads Passport's
// as a second copy, and their objects must never meet. So nothing here touches
// an object of LLVM's until that is ruled out.

#ifndef PASSPORT_COMPAT_HOST_H
#define PASSPORT_COMPAT_HOST_H

#include <optional>
#include <string>

namespace passport::compat {

/// The file that holds Passport, or nothing if that is the program itself.
std::string getOwnFile();

/// One line that names both LLVMs and the remedy, unless the process's LLVM is
/// the very library and release that Passport was built for.
std::optional<std::string> describeForeignHost();

/// The same, for a host that is asking for a pass plugin. If Passport's LLVM is
/// neither calling nor in use, that host hides one of its own.
std::optional<std::string> describeForeignCaller();

/// Whether the host's LLVM or Passport's is on the call stack. While Passport
/// is being loaded, that tells a plugin from a library that a program links.
bool isCalledByLLVM();

} // namespace passport::compat

#endif // PASSPORT_COMPAT_HOST_H
