#include "Tuning/LeverActions.h"
#include "llvm/CodeGen/LiveVariables.h"
#include "llvm/CodeGen/MachineBlockFrequencyInfo.h"
#include "llvm/CodeGen/MachineBranchProbabilityInfo.h"
#include "llvm/CodeGen/MachineDomTreeUpdater.h"
#include "llvm/CodeGen/MachinePostDominators.h"

using namespace llvm;
using namespace passport;

/// Splitting an edge makes every operand of a PHI live on it, even one that is
/// undefined.
static void forgetUndefined(LiveVariables &Live, MachineBasicBlock &Edge,
                            MachineBasicBlock &Block) {
  SmallVector<Register> Undefined, Read;
  for (MachineInstr &Phi : Block.phis())
    for (unsigned I = 1; I != Phi.getNumOperands(); I += 2)
      if (const MachineOperand &Value = Phi.getOperand(I);
          Phi.getOperand(I + 1).getMBB() == &Edge)
        (Value.readsReg() ? Read : Undefined).push_back(Value.getReg());
  for (Register Reg : Undefined)
    if (!is_contained(Read, Reg) && !Live.isLiveIn(Reg, Block))
      Live.getVarInfo(Reg).AliveBlocks.reset(Edge.getNumber());
}

// It updates the analyses that PHI elimination preserves, and the others end
// there.
bool passport::splitCriticalEdges(MachineFunction &MF, Pass &From) {
  auto *Live = From.getAnalysisIfAvailable<LiveVariablesWrapperPass>();
  if (!Live)
    return false;
  auto *Tree = From.getAnalysisIfAvailable<MachineDominatorTreeWrapperPass>();
  auto *PostTree =
      From.getAnalysisIfAvailable<MachinePostDominatorTreeWrapperPass>();
  auto *Frequencies =
      From.getAnalysisIfAvailable<MachineBlockFrequencyInfoWrapperPass>();
  MachineDomTreeUpdater Trees(Tree ? &Tree->getDomTree() : nullptr,
                              PostTree ? &PostTree->getPostDomTree() : nullptr,
                              MachineDomTreeUpdater::UpdateStrategy::Lazy);
  bool Changed = false;
  for (MachineBasicBlock &Block : MF)
    for (MachineInstr &Phi : Block.phis())
      for (unsigned I = 1; I != Phi.getNumOperands() && !Block.isEHPad();
           I += 2) {
        // A copy of a value that ends here would be coalesced anyway.
        MachineBasicBlock &Source = *Phi.getOperand(I + 1).getMBB();
        if (Source.succ_size() == 1 ||
            !Live->getLV().isLiveOut(Phi.getOperand(I).getReg(), Source))
          continue;
        MachineBasicBlock *Edge =
            Source.SplitCriticalEdge(&Block, From, nullptr, &Trees);
        Changed |= Edge != nullptr;
        if (Edge)
          forgetUndefined(Live->getLV(), *Edge, Block);
        if (Edge && Frequencies)
          Frequencies->getMBFI().onEdgeSplit(Source, *Edge,
                                             MachineBranchProbabilityInfo());
      }
  return Changed;
}
