#include "passport/Score.h"
#include "Compat/Allocator.h"
#include "llvm/CodeGen/MachineBranchProbabilityInfo.h"
#include "llvm/CodeGen/MachineDominators.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"

using namespace llvm;

passport::Score passport::computeScore(MachineFunction &MF) {
  MachineDominatorTree Dominators(MF);
  MachineLoopInfo Loops(Dominators);
  MachineBranchProbabilityInfo Probabilities;
  MachineBlockFrequencyInfo Frequencies(MF, Probabilities, Loops);

  Score Result;
  Result.Value = compat::getRegAllocScore(MF, Frequencies);
  const TargetInstrInfo *TII = MF.getSubtarget().getInstrInfo();
  auto Moves = [](std::optional<LocationSize> Size) {
    return Size && !Size->isZero();
  };
  for (const MachineBasicBlock &Block : MF)
    for (const MachineInstr &MI : Block) {
      Result.Spills +=
          Moves(MI.getSpillSize(TII)) || Moves(MI.getFoldedSpillSize(TII));
      Result.Reloads +=
          Moves(MI.getRestoreSize(TII)) || Moves(MI.getFoldedRestoreSize(TII));
    }
  return Result;
}
