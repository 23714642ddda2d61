// Reaching definitions that are nearly free to make, for a pass that asks for
// them but will not act on the answers.

#ifndef PASSPORT_COMPAT_BLANKDEFINITIONS_H
#define PASSPORT_COMPAT_BLANKDEFINITIONS_H

#include "llvm/CodeGen/ReachingDefAnalysis.h"

namespace passport::compat {

/// They say of each register that nothing in \p MF defines it.
std::unique_ptr<llvm::ReachingDefInfo>
makeBlankDefinitions(llvm::MachineFunction &MF);

} // namespace passport::compat

#endif // PASSPORT_COMPAT_BLANKDEFINITIONS_H
