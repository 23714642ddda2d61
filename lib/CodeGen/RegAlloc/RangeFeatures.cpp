#include "RegAlloc/RangeFeatures.h"
#include "llvm/CodeGen/LiveIntervals.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/RegisterClassInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/VirtRegMap.h"

using namespace llvm;
using namespace passport;

float passport::roughLog2(float X) {
  return float(bit_cast<int32_t>(std::clamp(X, 0x1p-32F, 0x1p32F)) -
               bit_cast<int32_t>(1.0F)) *
         0x1p-23F;
}

/// Whether a call falls strictly inside one of the range's segments.
static bool crossesCall(const LiveInterval &Range, ArrayRef<SlotIndex> Calls) {
  return any_of(Range, [&](const LiveRange::Segment &S) {
    const SlotIndex *Next = upper_bound(Calls, S.start);
    return Next != Calls.end() && *Next < S.end;
  });
}

const MachineInstr *passport::findConstant(Register Original,
                                           const LiveIntervals &LIS,
                                           const TargetInstrInfo &TII) {
  if (!LIS.hasInterval(Original))
    return nullptr;
  const LiveInterval &Whole = LIS.getInterval(Original);
  if (!Whole.containsOneValue() || Whole.getValNumInfo(0)->isUnused())
    return nullptr;
  const MachineInstr *Def =
      LIS.getInstructionFromIndex(Whole.getValNumInfo(0)->def);
  return Def && TII.isTriviallyReMaterializable(*Def) ? Def : nullptr;
}

SmallVector<float, 16> RangeMeter::measure(const LiveInterval &Range,
                                           bool IsCandidate,
                                           ArrayRef<unsigned> Features) const {
  const MachineRegisterInfo &MRI = VRM.getRegInfo();
  const TargetInstrInfo &TII =
      *VRM.getMachineFunction().getSubtarget().getInstrInfo();
  Register Reg = Range.reg(), Original = VRM.getOriginal(Reg);
  const MachineInstr *Constant = findConstant(Original, LIS, TII);
  unsigned Operands = 0, Writes = 0, Copies = 0;
  for (const MachineOperand &Op : MRI.reg_nodbg_operands(Reg)) {
    ++Operands;
    Writes += Op.isDef();
    Copies += Op.getParent()->isCopy();
  }

  auto LogCount = [](size_t N) { return roughLog2(float(N + 1)); };
  auto Share = [&](unsigned N) { return N ? float(N) / float(Operands) : 0; };
  auto Measure = [&](RangeFeature F) -> float {
    switch (F) {
    case RangeFeature::LogWeight:
      return roughLog2(Range.weight());
    case RangeFeature::LogSize:
      return LogCount(Range.getSize() / SlotIndex::InstrDist);
    case RangeFeature::LogSegments:
      return LogCount(Range.size());
    case RangeFeature::LogOperands:
      return LogCount(Operands);
    case RangeFeature::LogClassSize:
      return LogCount(Classes.getNumAllocatableRegs(MRI.getRegClass(Reg)));
    case RangeFeature::IsLocal:
      return Range.empty() || LIS.intervalIsInOneMBB(Range);
    case RangeFeature::IsSplit:
      return Original != Reg;
    case RangeFeature::HasHint:
      return VRM.hasKnownPreference(Reg);
    case RangeFeature::CrossesCall:
      return crossesCall(Range, LIS.getRegMaskSlots());
    case RangeFeature::IsCandidate:
      return IsCandidate;
    case RangeFeature::IsConstant:
      return Constant != nullptr;
    case RangeFeature::IsCheap:
      return Constant && TII.isAsCheapAsAMove(*Constant);
    case RangeFeature::IsLoad:
      return Constant && Constant->mayLoad();
    case RangeFeature::IsSpilled:
      return VRM.getStackSlot(Original) != VirtRegMap::NO_STACK_SLOT;
    case RangeFeature::WriteShare:
      return Share(Writes);
    case RangeFeature::CopyShare:
      return Share(Copies);
    }
    llvm_unreachable("covered switch");
  };
  SmallVector<float, 16> Values;
  for (unsigned Input : Features)
    Values.push_back(Measure(RangeFeature(Input)));
  return Values;
}
