#include "RegAlloc/Budget.h"
#include "passport/Model.h"
#include "llvm/CodeGen/LiveInterval.h"
#include "llvm/CodeGen/MachineOptimizationRemarkEmitter.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/IR/Function.h"

using namespace llvm;
using namespace passport;

// Stock llc spends over twice these on a function, and on each of its
// instructions. bench/hostile_cost.py measures what they allow.
constexpr uint64_t PerFunction = 200000;
constexpr uint64_t PerInstruction = 25000;

/// Whether the target wants some of the function's registers allocated before
/// others, as RISC-V and AMDGPU do groups of registers. A model can scatter the
/// small ones until no group is free, by its evictions or by its order within a
/// class.
static bool hasRankedClasses(const MachineFunction &MF) {
  const MachineRegisterInfo &MRI = MF.getRegInfo();
  return any_of(seq(MRI.getNumVirtRegs()), [&](unsigned Index) {
    Register Reg = Register::index2VirtReg(Index);
    return !MRI.reg_nodbg_empty(Reg) &&
           MRI.getRegClass(Reg)->AllocationPriority != 0;
  });
}

static uint64_t getAllowance(const MachineFunction &MF) {
  uint64_t Allowance = PerFunction;
  for (const MachineBasicBlock &Block : MF)
    for (const MachineInstr &MI : Block)
      Allowance += MI.isDebugOrPseudoInstr() ? 0 : PerInstruction;
  return Allowance;
}

static void remark(const MachineFunction &MF, StringRef Advice, StringRef Why) {
  const Function &F = MF.getFunction();
  MachineOptimizationRemarkMissed Remark("passport-advisor", "Heuristic",
                                         F.getSubprogram(), &MF.front());
  F.getContext().diagnose(Remark << "LLVM's heuristic decides " << Advice
                                 << " in " << F.getName() << ": " << Why);
}

Budget::Budget(const MachineFunction &MF, StringRef Advice)
    : MF(MF), Advice(Advice), Left(getAllowance(MF)) {
  if (hasRankedClasses(MF))
    close("a model could make its groups of registers run out");
}

bool Budget::affordsChoice(const MachineFunction &MF, const Network &Net) {
  uint64_t Work = ofInference(Net);
  if (Work <= PerFunction || Work <= getAllowance(MF) / 2)
    return true;
  remark(MF, "everything", "choosing a policy would exceed the budget");
  return false;
}

uint64_t Budget::ofInference(const Network &Net) {
  return 300 + (60 * Net.Inputs.size()) + (5 * Net.countWeights());
}

uint64_t Budget::ofAllocating(const LiveInterval &Range) {
  return 2000 + (500 * Range.size());
}

void Budget::close(StringRef Why) {
  Left = 0;
  if (std::exchange(IsOpen, false))
    remark(MF, Advice, Why);
}
