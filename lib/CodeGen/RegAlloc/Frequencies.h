#ifndef PASSPORT_REGALLOC_FREQUENCIES_H
#define PASSPORT_REGALLOC_FREQUENCIES_H

#include "llvm/CodeGen/MachineBlockFrequencyInfo.h"
#include "llvm/CodeGen/MachineBranchProbabilityInfo.h"
#include "llvm/CodeGen/MachineDominators.h"
#include "llvm/CodeGen/MachineLoopInfo.h"

namespace passport {

/// Block frequencies, for code that has no pass manager to ask, or must not.
struct FreshFrequencies {
  explicit FreshFrequencies(llvm::MachineFunction &MF)
      : Dominators(MF), Loops(Dominators), Blocks(MF, Probabilities, Loops) {}

  llvm::MachineDominatorTree Dominators;
  llvm::MachineLoopInfo Loops;
  llvm::MachineBranchProbabilityInfo Probabilities;
  llvm::MachineBlockFrequencyInfo Blocks;
};

} // namespace passport

#endif // PASSPORT_REGALLOC_FREQUENCIES_H
