// Hands a legacy schedule to the new pass manager.

#ifndef PASSPORT_COMPAT_TAKEOVER_H
#define PASSPORT_COMPAT_TAKEOVER_H

#include "passport/MachinePass.h"
#include "passport/Options.h"

namespace llvm {
class PMTopLevelManager;
} // namespace llvm

namespace passport {

/// Puts a pass at the head of \p Legacy's finished schedule that runs all the
/// rest under the new manager. The host still starts and ends each pass, so its
/// streams open and close as usual. \p R and \p Opts must outlive the run.
llvm::Error takeOver(llvm::PMTopLevelManager &Legacy, const Registry &R,
                     const PipelineOptions &Opts);

} // namespace passport

#endif // PASSPORT_COMPAT_TAKEOVER_H
