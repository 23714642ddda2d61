#include "Tuning/LeverActions.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/Transforms/Utils/CodeLayout.h"

using namespace llvm;
using namespace passport;

/// Ext-TSP rewards a jump of up to 1,024 units forward, or 640 back. At this
/// many for an instruction, that is about the reach of a short branch.
constexpr uint64_t InstructionSize = 8;
/// A jump that always goes one way is deleted if it falls through, so it wins a
/// tie.
constexpr uint64_t BranchWeight = 100, JumpWeight = 101;

namespace {

/// How a block ends.
struct Exit {
  bool IsKnown = false;
  /// The blocks that it names or falls into.
  SmallVector<MachineBasicBlock *, 2> Targets;
  MachineBasicBlock *Next = nullptr;
};

} // namespace

static Exit findExit(MachineBasicBlock &Block, const TargetInstrInfo &TII) {
  Exit Found;
  MachineBasicBlock *Taken = nullptr, *Otherwise = nullptr;
  SmallVector<MachineOperand, 4> Condition;
  Found.Next = Block.getNextNode();
  Found.IsKnown = !TII.analyzeBranch(Block, Taken, Otherwise, Condition);
  for (MachineBasicBlock *To : Block.successors())
    if (Found.IsKnown && !To->isEHPad())
      Found.Targets.push_back(To);
  return Found;
}

bool passport::layOutCompactly(MachineFunction &MF, Pass &) {
  if (MF.size() < 3)
    return false;
  const TargetInstrInfo &TII = *MF.getSubtarget().getInstrInfo();
  // A block that falls through in a way that cannot be rewritten stays in one
  // run with the next.
  std::vector<Exit> Exits(MF.getNumBlockIDs());
  std::vector<uint64_t> RunOf(MF.getNumBlockIDs()), Sizes;
  std::vector<SmallVector<MachineBasicBlock *, 1>> Runs;
  bool IsTied = false;
  for (MachineBasicBlock &Block : MF) {
    if (!IsTied) {
      Runs.emplace_back();
      Sizes.push_back(1);
    }
    Runs.back().push_back(&Block);
    RunOf[Block.getNumber()] = Runs.size() - 1;
    Sizes.back() +=
        InstructionSize * count_if(Block, [](const MachineInstr &MI) {
          return !MI.isMetaInstruction();
        });
    Exits[Block.getNumber()] = findExit(Block, TII);
    IsTied = !Exits[Block.getNumber()].IsKnown && Block.canFallThrough();
  }
  std::vector<codelayout::EdgeCount> Jumps;
  for (MachineBasicBlock &Block : MF) {
    const Exit &End = Exits[Block.getNumber()];
    for (MachineBasicBlock *To : End.Targets)
      Jumps.push_back({RunOf[Block.getNumber()], RunOf[To->getNumber()],
                       End.Targets.size() == 1 ? JumpWeight : BranchWeight});
  }
  std::vector<uint64_t> Counts(Runs.size(), 1);
  for (uint64_t Run : codelayout::computeExtTspLayout(Sizes, Counts, Jumps))
    for (MachineBasicBlock *Block : Runs[Run])
      if (Block != &MF.back())
        MF.splice(MF.end(), Block);
  for (MachineBasicBlock &Block : MF)
    if (const Exit &End = Exits[Block.getNumber()]; End.IsKnown)
      Block.updateTerminator(End.Next);
  return true;
}
