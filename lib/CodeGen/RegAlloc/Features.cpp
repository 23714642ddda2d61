#include "RegAlloc/Features.h"
#include "Support/Diagnostics.h"
#include "llvm/CodeGen/LiveIntervals.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/RegisterClassInfo.h"
#include "llvm/CodeGen/VirtRegMap.h"
#include <cmath>

using namespace llvm;
using namespace passport;

Expected<Feature> passport::findFeature(StringRef Name) {
  // In the order of the enumeration.
  const std::string Names[] = {"log_weight",   "log_size",       "log_segments",
                               "log_operands", "log_class_size", "is_local",
                               "is_split",     "has_hint",       "crosses_call",
                               "is_candidate"};
  static_assert(std::size(Names) == unsigned(Feature::IsCandidate) + 1);
  const std::string *Found = find(Names, Name);
  if (Found == std::end(Names))
    return createStringError("its feature " + quote(Name) + " is unknown" +
                             suggest(Name, Names));
  return Feature(Found - Names);
}

float passport::roughLog2(float X) {
  int Exponent = 0;
  float Mantissa = std::frexp(std::clamp(X, 0x1p-32F, 0x1p32F), &Exponent);
  return float(Exponent) + (2 * Mantissa) - 2;
}

/// Whether a call falls strictly inside one of the range's segments.
static bool crossesCall(const LiveInterval &Range, ArrayRef<SlotIndex> Calls) {
  return any_of(Range, [&](const LiveRange::Segment &S) {
    const SlotIndex *Next = upper_bound(Calls, S.start);
    return Next != Calls.end() && *Next < S.end;
  });
}

float RangeJudge::measure(Feature F, const LiveInterval &Range,
                          bool IsCandidate) const {
  const MachineRegisterInfo &MRI = VRM.getRegInfo();
  Register Reg = Range.reg();
  auto LogCount = [](size_t N) { return roughLog2(float(N + 1)); };
  switch (F) {
  case Feature::LogWeight:
    return roughLog2(Range.weight());
  case Feature::LogSize:
    return LogCount(Range.getSize() / SlotIndex::InstrDist);
  case Feature::LogSegments:
    return LogCount(Range.size());
  case Feature::LogOperands:
    return LogCount(range_size(MRI.reg_nodbg_operands(Reg)));
  case Feature::LogClassSize:
    return LogCount(Classes.getNumAllocatableRegs(MRI.getRegClass(Reg)));
  case Feature::IsLocal:
    return Range.empty() || LIS.intervalIsInOneMBB(Range);
  case Feature::IsSplit:
    return VRM.getOriginal(Reg) != Reg;
  case Feature::HasHint:
    return VRM.hasKnownPreference(Reg);
  case Feature::CrossesCall:
    return crossesCall(Range, LIS.getRegMaskSlots());
  case Feature::IsCandidate:
    return IsCandidate;
  }
  llvm_unreachable("covered switch");
}

float RangeJudge::getFactor(const LiveInterval &Range, bool IsCandidate) const {
  SmallVector<float, 16> Values;
  for (Feature F : Net.Inputs)
    Values.push_back(measure(F, Range, IsCandidate));
  return Net.getFactor(Values);
}
