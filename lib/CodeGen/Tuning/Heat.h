#ifndef PASSPORT_TUNING_HEAT_H
#define PASSPORT_TUNING_HEAT_H

#include "llvm/Analysis/BlockFrequencyInfo.h"
#include "llvm/Analysis/BranchProbabilityInfo.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"

namespace passport {

/// How often each block of IR runs, for code that has no pass manager to ask.
struct Heat {
  explicit Heat(llvm::Function &F)
      : Dominators(F), Loops(Dominators), Probabilities(F, Loops),
        Blocks(F, Probabilities, Loops) {}

  double of(const llvm::BasicBlock *Block) const {
    return double(Blocks.getBlockFreq(Block).getFrequency());
  }
  double of(const llvm::BasicBlock *From, const llvm::BasicBlock *To) const {
    return double(
        (Blocks.getBlockFreq(From) * Probabilities.getEdgeProbability(From, To))
            .getFrequency());
  }

  llvm::DominatorTree Dominators;
  llvm::LoopInfo Loops;
  llvm::BranchProbabilityInfo Probabilities;
  llvm::BlockFrequencyInfo Blocks;
};

} // namespace passport

#endif // PASSPORT_TUNING_HEAT_H
