// A user's command must meet signals as it would without Passport: it gets each
// one once, and takes as long over it as it likes. It shares our process group,
// so it already has a signal that was sent to the group, as Ctrl-C is, and
// lacks one that was sent to this process alone. A second child, the witness,
// blocks all signals and so can tell which it was. It also passes on our
// SIGKILL.

#ifndef PASSPORT_BUILD_USERCOMMAND_H
#define PASSPORT_BUILD_USERCOMMAND_H

#include "llvm/Support/Error.h"
#include <map>

namespace passport {

/// Runs \p Command, found on the PATH, on this process's own streams and with
/// \p Variables added to its environment. It gives the status as a shell would.
/// No other thread may run a program meanwhile.
llvm::Expected<int>
executeInView(llvm::ArrayRef<std::string> Command,
              const std::map<std::string, std::string> &Variables);

} // namespace passport

#endif // PASSPORT_BUILD_USERCOMMAND_H
