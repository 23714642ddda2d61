#ifndef PASSPORT_DRIVER_NEWPMRUN_H
#define PASSPORT_DRIVER_NEWPMRUN_H

#include "Driver/Setup.h"
#include "passport/MachinePass.h"

namespace llvm {
class PMTopLevelManager;
} // namespace llvm

namespace passport {

/// Has the new manager run all of \p Legacy's finished schedule, when the host
/// starts it. \p R and \p S must outlive the run.
llvm::Error runUnderNewPM(llvm::PMTopLevelManager &Legacy, const Registry &R,
                          const Setup &S);

} // namespace passport

#endif // PASSPORT_DRIVER_NEWPMRUN_H
