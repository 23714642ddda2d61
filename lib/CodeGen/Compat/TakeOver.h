// Lets other code run the passes of a legacy schedule in the host's place.
//
// This relies on two loops of the manager of module passes. The one that runs
// them reads the schedule's length afresh each time round, and the one that
// ends them counts down. A tripwire stands where a loop that did otherwise
// would go next.

#ifndef PASSPORT_COMPAT_TAKEOVER_H
#define PASSPORT_COMPAT_TAKEOVER_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <functional>

namespace llvm {
class Module;
class PMTopLevelManager;
class Pass;
} // namespace llvm

namespace passport::compat {

using ScheduleRunner =
    std::function<void(llvm::Module &, llvm::ArrayRef<llvm::Pass *> TopLevel)>;

/// Puts a pass at the head of \p Legacy's finished schedule that hands all the
/// rest to \p Run. The host still starts and ends each pass, so its streams
/// open and close as usual. \p OnError is told if the host touches the
/// tripwire. The passes of \p Withheld are neither started nor ended.
llvm::Error takeOver(llvm::PMTopLevelManager &Legacy, ScheduleRunner Run,
                     std::function<void(llvm::Error)> OnError,
                     std::vector<llvm::Pass *> Withheld = {});

} // namespace passport::compat

#endif // PASSPORT_COMPAT_TAKEOVER_H
