// Reads back what a target gave to a legacy pass's constructor, so that the
// pass's twin can be made alike. These classes are in no installed header.

#ifndef PASSPORT_COMPAT_PASSARGUMENTS_H
#define PASSPORT_COMPAT_PASSARGUMENTS_H

#include "llvm/CodeGen/RegAllocCommon.h"
#include "llvm/Support/Error.h"

namespace llvm {
class Pass;
} // namespace llvm

namespace passport::compat {

/// The registers that a "greedy" or a "regallocfast" pass allocates.
llvm::RegAllocFilterFunc getGreedyFilter(const llvm::Pass &P);
llvm::RegAllocFilterFunc getFastFilter(const llvm::Pass &P);

/// Whether a "machine-cp" pass asks the target what counts as a copy.
bool usesTargetCopies(const llvm::Pass &P);

/// Makes each of these passes, and reads its argument back.
llvm::Error checkPassArguments();

} // namespace passport::compat

#endif // PASSPORT_COMPAT_PASSARGUMENTS_H
