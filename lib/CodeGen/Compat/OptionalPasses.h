// Where a pass that LLVM may skip does more than make code faster. Each answer
// is a reason, or is empty, and errs on the side of a reason.

#ifndef PASSPORT_COMPAT_OPTIONALPASSES_H
#define PASSPORT_COMPAT_OPTIONALPASSES_H

#include "llvm/ADT/StringRef.h"

namespace llvm {
class Function;
class Triple;
} // namespace llvm

namespace passport::compat {

/// Why worse code for \p F could fail to compile or to load.
llvm::StringRef findHardLimit(const llvm::Function &F,
                              const llvm::Triple &Target);

/// Why \p F could lose a tail call or a lowering without CodeGenPrepare.
llvm::StringRef findNeedForCodeGenPrepare(const llvm::Function &F);

} // namespace passport::compat

#endif // PASSPORT_COMPAT_OPTIONALPASSES_H
