#include "Check/Staleness.h"
#include "Compat/MachineAnalyses.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"

using namespace llvm;
using namespace passport;

shared::Set passport::getJudgedCFGAnalyses() {
  return shared::IR | shared::setOf({&MachineDominatorTreeWrapperPass::ID,
                                     &MachinePostDominatorTreeWrapperPass::ID,
                                     &MachineLoopInfoWrapperPass::ID,
                                     &MachineCycleInfoWrapperPass::ID});
}

/// Whether \p Describe says different things of any block. Only blocks that
/// still exist are looked up, since a stale result may point to freed ones.
template <typename UnitT, typename ResultT, typename FnT>
static bool differ(UnitT &Unit, const ResultT &Held, const ResultT &Fresh,
                   FnT Describe) {
  return any_of(Unit, [&](auto &Block) {
    return Describe(Held, &Block) != Describe(Fresh, &Block);
  });
}

constexpr auto Dominator = [](const auto &Tree, auto *Block) {
  const auto *Node = Tree.getNode(Block);
  return std::pair(Node ? Node->getBlock() : nullptr,
                   Node && Node->getIDom() ? Node->getIDom()->getBlock()
                                           : nullptr);
};

constexpr auto InnermostLoop = [](const auto &Loops, auto *Block) {
  const auto *L = Loops.getLoopFor(Block);
  return std::pair(L ? L->getHeader() : nullptr, Loops.getLoopDepth(Block));
};

bool passport::isStale(unsigned Index, Function &F,
                       FunctionAnalysisManager &AM) {
  DominatorTree Fresh(F);
  if (shared::keyOf(Index) == DominatorTreeAnalysis::ID())
    return differ(F, AM.getResult<DominatorTreeAnalysis>(F), Fresh, Dominator);
  return differ(F, AM.getResult<LoopAnalysis>(F), LoopInfo(Fresh),
                InnermostLoop);
}

static bool isStale(SlotIndexes &Indexes, MachineFunction &MF) {
  SlotIndex Last;
  unsigned Unmatched = 0;
  for (const MachineBasicBlock &Block : MF)
    for (const MachineInstr &MI : Block) {
      if (MI.isDebugOrPseudoInstr())
        continue;
      if (!Indexes.hasIndex(MI) ||
          (Last && Indexes.getInstructionIndex(MI) <= Last))
        return true;
      Last = Indexes.getInstructionIndex(MI);
      ++Unmatched;
    }
  // An instruction that was erased must have left the index too.
  for (SlotIndex At = Indexes.getZeroIndex(); At != Indexes.getLastIndex();
       At = At.getNextIndex())
    Unmatched -= Indexes.getInstructionFromIndex(At) != nullptr;
  return Unmatched != 0;
}

bool passport::isStale(unsigned Index, MachineFunction &MF,
                       MachineFunctionAnalysisManager &AM) {
  AnalysisKey *Key = shared::keyOf(Index);
  if (Key == MachineDominatorTreeAnalysis::ID())
    return differ(MF, AM.getResult<MachineDominatorTreeAnalysis>(MF),
                  MachineDominatorTree(MF), Dominator);
  if (Key == MachinePostDominatorTreeAnalysis::ID())
    return differ(MF, AM.getResult<MachinePostDominatorTreeAnalysis>(MF),
                  MachinePostDominatorTree(MF), Dominator);
  if (Key == MachineLoopAnalysis::ID()) {
    MachineDominatorTree Dominators(MF);
    return differ(MF, AM.getResult<MachineLoopAnalysis>(MF),
                  MachineLoopInfo(Dominators), InnermostLoop);
  }
  if (Key == MachineCycleAnalysis::ID()) {
    MachineCycleInfo Fresh;
    Fresh.compute(MF);
    return differ(MF, AM.getResult<MachineCycleAnalysis>(MF), Fresh,
                  [](const MachineCycleInfo &Cycles, MachineBasicBlock *Block) {
                    return Cycles.getCycleDepth(Block);
                  });
  }
  if (Key == SlotIndexesAnalysis::ID())
    return ::isStale(AM.getResult<SlotIndexesAnalysis>(MF), MF);

  // The fault is the analysis's only if the code alone is in order.
  auto Verifies = [&](auto &&...With) {
    return MF.verify(With..., /*Banner=*/nullptr, &nulls(),
                     /*AbortOnError=*/false);
  };
  Pass *const Alone = nullptr;
  if (Key == LiveIntervalsAnalysis::ID()) {
    LiveIntervals &LIS = AM.getResult<LiveIntervalsAnalysis>(MF);
    return ::isStale(*LIS.getSlotIndexes(), MF) ||
           (!Verifies(&LIS, LIS.getSlotIndexes()) && Verifies(Alone));
  }
  return Key == LiveVariablesAnalysis::ID() &&
         !AM.getCachedResult<SlotIndexesAnalysis>(MF) && !Verifies(AM) &&
         Verifies(Alone);
}
