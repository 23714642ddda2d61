#ifndef PASSPORT_COMPAT_EDGEPROBABILITIES_H
#define PASSPORT_COMPAT_EDGEPROBABILITIES_H

#include "Compat/PrivateMember.h"
#include "llvm/CodeGen/MachineBasicBlock.h"

namespace passport::compat {

PASSPORT_EXPOSE(StoredProbabilities, llvm::MachineBasicBlock::Probs);

/// As they are stored: one for each successor, or none. LLVM's getter works out
/// the unknown ones, at the cost of a call for each edge.
inline llvm::ArrayRef<llvm::BranchProbability>
probabilitiesOf(const llvm::MachineBasicBlock &Block) {
  return Block.*memberOf(StoredProbabilities());
}

} // namespace passport::compat

#endif // PASSPORT_COMPAT_EDGEPROBABILITIES_H
