// Where a pass that LLVM may skip does more than make code faster. A reason is
// empty if there is none, and each answer errs on the side of caution.

#ifndef PASSPORT_COMPAT_OPTIONALPASSES_H
#define PASSPORT_COMPAT_OPTIONALPASSES_H

#include "llvm/ADT/StringRef.h"

namespace llvm {
class Function;
class TargetMachine;
class Triple;
} // namespace llvm

namespace passport::compat {

/// As under -Wframe-larger-than.
bool hasFrameLimit(const llvm::Function &F);

/// Why worse code for \p F could fail to compile or to load.
llvm::StringRef findHardLimit(const llvm::Function &F,
                              const llvm::Triple &Target);

/// Why \p F could lose a tail call or a lowering without CodeGenPrepare.
llvm::StringRef findNeedForCodeGenPrepare(const llvm::Function &F);

/// Why its loops may not be unrolled, nor its instructions moved.
llvm::StringRef findNeedForItsShape(const llvm::Function &F);

/// Why \p F could not give a register up to be its frame pointer.
llvm::StringRef findUseOfFrameRegister(const llvm::Function &F,
                                       const llvm::TargetMachine &TM);

/// Whether the modulo scheduler, if the pipeline has it, may rewrite a loop of
/// \p F. It breaks some loops that the passes before it have not tidied.
bool mayPipelineLoops(const llvm::Function &F, const llvm::TargetMachine &TM);

} // namespace passport::compat

#endif // PASSPORT_COMPAT_OPTIONALPASSES_H
