#include "Tuning/LeverActions.h"
#include "llvm/CodeGen/LiveIntervals.h"
#include "llvm/CodeGen/MachineScheduler.h"
#include "llvm/CodeGen/RegisterClassInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"

using namespace llvm;
using namespace passport;

static void scheduleBlock(MachineBasicBlock &Block,
                          ScheduleDAGInstrs &Scheduler) {
  const MachineFunction &MF = *Block.getParent();
  auto IsBoundary = [&](const MachineInstr &MI) {
    return MI.isCall() || MI.isFakeUse() ||
           MF.getSubtarget().getInstrInfo()->isSchedulingBoundary(MI, &Block,
                                                                  MF);
  };
  Scheduler.startBlock(&Block);
  // A boundary stays where it is, so the next region is found from it.
  for (auto Begin = Block.begin(); Begin != Block.end();) {
    auto End = std::find_if(Begin, Block.end(), IsBoundary);
    unsigned Size = std::count_if(Begin, End, [](const MachineInstr &MI) {
      return !MI.isDebugOrPseudoInstr();
    });
    if (Size > 1) {
      Scheduler.enterRegion(&Block, Begin, End, Size);
      Scheduler.schedule();
      Scheduler.exitRegion();
    }
    Begin = End == Block.end() ? End : std::next(End);
  }
  Scheduler.finishBlock();
}

bool passport::scheduleForLeastILP(MachineFunction &MF, Pass &From) {
  // Only the registry knows how to make it.
  MachineSchedRegistry *Maker = MachineSchedRegistry::getList();
  while (Maker && Maker->getName() != "ilpmin")
    Maker = Maker->getNext();
  auto *Live = From.getAnalysisIfAvailable<LiveIntervalsWrapperPass>();
  if (!Maker || !Live)
    return false;
  MachineSchedContext Context;
  Context.MF = &MF;
  Context.TM = &MF.getTarget();
  Context.LIS = &Live->getLIS();
  Context.RegClassInfo->runOnMachineFunction(MF);
  std::unique_ptr<ScheduleDAGInstrs> Scheduler(Maker->getCtor()(&Context));
  for (MachineBasicBlock &Block : MF)
    scheduleBlock(Block, *Scheduler);
  Scheduler->finalizeSchedule();
  return true;
}
