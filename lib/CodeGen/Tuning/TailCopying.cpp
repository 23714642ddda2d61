#include "RegAlloc/Frequencies.h"
#include "Tuning/LeverActions.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;
using namespace passport;

/// A jump pays for one copied instruction with this share of all that its
/// function executes.
constexpr double PriceOfACopy = 2e-5;
constexpr unsigned MostCopied = 32;

namespace {

/// How a block ends, if the target can tell.
struct Ending {
  explicit Ending(MachineBasicBlock &Block) {
    SmallVector<MachineOperand, 4> Condition;
    IsKnown = !Block.getParent()->getSubtarget().getInstrInfo()->analyzeBranch(
        Block, Taken, Jump, Condition);
    if (Condition.empty())
      Jump = std::exchange(Taken, nullptr);
    Next = Block.canFallThrough() ? Block.getNextNode() : nullptr;
  }

  bool IsKnown;
  /// Where its conditional branch leads, its jump, and falling through.
  MachineBasicBlock *Taken = nullptr, *Jump = nullptr, *Next = nullptr;
};

} // namespace

static unsigned sizeOf(const MachineBasicBlock &Block) {
  return count_if(Block.instrs(), [](const MachineInstr &MI) {
    return !MI.isMetaInstruction();
  });
}

static bool mayBeCopied(const MachineBasicBlock &Block) {
  return !Block.isEHPad() &&
         none_of(Block.instrs(), [](const MachineInstr &MI) {
           return MI.isNotDuplicable() || MI.isConvergent() || MI.isCall() ||
                  MI.isInlineAsm() || MI.isPosition() || MI.isBundled() ||
                  MI.getFlag(MachineInstr::FrameSetup) ||
                  MI.getFlag(MachineInstr::FrameDestroy);
         });
}

/// The blocks that most likely run from \p Start on, up to one that does not
/// fall through. Empty if they have more than \p Most instructions.
static SmallVector<MachineBasicBlock *> findTail(MachineBasicBlock &Start,
                                                 unsigned Most) {
  SmallVector<MachineBasicBlock *> Tail;
  for (MachineBasicBlock *Block = &Start; Block;) {
    Ending End(*Block);
    if (sizeOf(*Block) > Most || !mayBeCopied(*Block) ||
        (!End.IsKnown && End.Next))
      return {};
    Most -= sizeOf(*Block);
    Tail.push_back(Block);
    bool Leaves = End.IsKnown && End.Taken &&
                  MachineBranchProbabilityInfo().getEdgeProbability(
                      Block, End.Taken) > BranchProbability(1, 2);
    Block = Leaves ? nullptr : End.Next;
  }
  return Tail;
}

/// Has \p From fall into a copy of \p Tail, where it jumped to the original.
static void append(MachineBasicBlock *From,
                   ArrayRef<MachineBasicBlock *> Tail) {
  MachineFunction &MF = *From->getParent();
  SmallVector<MachineBasicBlock *> Copies;
  for (MachineBasicBlock *Block : Tail) {
    MachineBasicBlock *Copy =
        MF.CreateMachineBasicBlock(Block->getBasicBlock());
    MF.push_back(Copy);
    for (MachineInstr &MI : *Block)
      MF.getSubtarget().getInstrInfo()->duplicate(*Copy, Copy->end(), MI);
    for (const auto &Live : Block->liveins_dbg())
      Copy->addLiveIn(Live);
    for (auto *Next = Block->succ_begin(); Next != Block->succ_end(); ++Next)
      Copy->copySuccessor(Block, Next);
    Copies.push_back(Copy);
  }
  MachineBasicBlock *Beyond = Ending(*Tail.back()).Next;
  for (auto [Block, Copy] : zip(Tail, Copies)) {
    Copy->moveAfter(From);
    From->ReplaceUsesOfBlockWith(Block, Copy);
    From->updateTerminator(Copy);
    From = Copy;
  }
  if (Beyond)
    From->updateTerminator(Beyond);
}

bool passport::copyHotTails(MachineFunction &MF, Pass &) {
  if (MF.getTarget().requiresStructuredCFG() || MF.hasEHFunclets())
    return false;
  FreshFrequencies Runs(MF);
  double All = 1;
  SmallVector<std::pair<MachineBasicBlock *, double>> Jumps;
  for (MachineBasicBlock &Block : MF) {
    BlockFrequency Own = Runs.Blocks.getBlockFreq(&Block);
    All += double(Own.getFrequency()) * sizeOf(Block);
    if (Ending End(Block); End.IsKnown && End.Jump)
      Jumps.emplace_back(&Block, (Own * Runs.Probabilities.getEdgeProbability(
                                            &Block, End.Jump))
                                     .getFrequency());
  }
  bool Changed = false;
  for (auto [Block, Often] : Jumps) {
    auto Most =
        unsigned(std::min<double>(MostCopied, Often / All / PriceOfACopy));
    SmallVector<MachineBasicBlock *> Tail =
        findTail(*Ending(*Block).Jump, Most);
    if (Tail.empty() || is_contained(Tail, Block))
      continue;
    append(Block, Tail);
    Changed = true;
  }
  return Changed;
}
