// What the levers do that edit a function's IR before the first pass. Each goes
// by the weights of its branches, and leaves what seldom runs as it is.

#ifndef PASSPORT_TUNING_LEVEREDITS_H
#define PASSPORT_TUNING_LEVEREDITS_H

#include "Tuning/Levers.h"
#include "llvm/Analysis/BlockFrequencyInfo.h"
#include "llvm/Analysis/BranchProbabilityInfo.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"

namespace passport {

/// Repeats the body of each small, hot innermost loop, with all its tests.
/// Values that move between registers on every turn then need not.
PipelineLever::Edit unrollLoops;

/// Unrolls those whose turns are many, and can be counted on entry.
PipelineLever::Edit unrollCountedLoops;

/// Repeats a cheap computation where it is used, if that is less often.
PipelineLever::Edit sinkToUses;

/// Repeats an address that is a constant away from another where it is used,
/// however often that is, so that it holds no register.
PipelineLever::Edit sinkOffsets;

/// An edit has no pass manager to ask.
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

#endif // PASSPORT_TUNING_LEVEREDITS_H
