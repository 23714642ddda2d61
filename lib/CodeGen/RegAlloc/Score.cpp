#include "passport/Score.h"
#include "Compat/Allocator.h"
#include "RegAlloc/Frequencies.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"

using namespace llvm;

passport::Score passport::computeScore(MachineFunction &MF) {
  return computeScore(MF, FreshFrequencies(MF).Blocks);
}

passport::Score
passport::computeScore(const MachineFunction &MF,
                       const MachineBlockFrequencyInfo &Frequencies) {
  Score Result;
  Result.Value = compat::getRegAllocScore(MF, Frequencies);
  const TargetInstrInfo *TII = MF.getSubtarget().getInstrInfo();
  auto Moves = [](std::optional<LocationSize> Size) {
    return Size && !Size->isZero();
  };
  for (const MachineBasicBlock &Block : MF)
    for (const MachineInstr &MI : Block) {
      if (MI.getFlag(MachineInstr::FrameSetup) ||
          MI.getFlag(MachineInstr::FrameDestroy))
        continue;
      Result.Spills +=
          Moves(MI.getSpillSize(TII)) || Moves(MI.getFoldedSpillSize(TII));
      Result.Reloads +=
          Moves(MI.getRestoreSize(TII)) || Moves(MI.getFoldedRestoreSize(TII));
    }
  return Result;
}
