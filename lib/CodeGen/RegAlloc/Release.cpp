#include "Compat/Allocator.h"
#include "RegAlloc/Features.h"
#include "RegAlloc/Providers.h"
#include "llvm/CodeGen/LiveIntervals.h"
#include "llvm/CodeGen/LiveRegMatrix.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/RegisterClassInfo.h"
#include <cfloat>

using namespace llvm;
using namespace passport;

namespace {

/// Scales the spill weights, asks the heuristic, and restores them. What may be
/// evicted therefore stays LLVM's to say.
class ResidualEvictionAdvisor final : public HeuristicEvictionAdvisor {
public:
  ResidualEvictionAdvisor(const MachineFunction &MF, const RAGreedy &RA,
                          const Network &Net)
      : HeuristicEvictionAdvisor(MF, RA), Judge(Net, *LIS, *VRM, RegClassInfo) {
  }

  MCRegister
  tryFindEvictionCandidate(const LiveInterval &Range,
                           const AllocationOrder &Order, uint8_t CostLimit,
                           const SmallVirtRegSet &Fixed) const override;

private:
  RangeJudge Judge;
};

class ResidualPriorityAdvisor final : public HeuristicPriorityAdvisor {
public:
  ResidualPriorityAdvisor(const MachineFunction &MF, const RAGreedy &RA,
                          SlotIndexes &Indexes, const Network &Net)
      : HeuristicPriorityAdvisor(MF, RA, Indexes),
        Judge(Net, *LIS, *VRM, RegClassInfo) {}

  unsigned getPriority(const LiveInterval &Range) const override {
    // The bits above order stages, hints and register classes. RISC-V and
    // AMDGPU run out of registers if their classes are taken out of order.
    constexpr unsigned Scalable = (1U << 24) - 1;
    unsigned Stock = HeuristicPriorityAdvisor::getPriority(Range);
    double Scaled =
        double(Stock & Scalable) * Judge.getFactor(Range, /*IsCandidate=*/true);
    return (Stock & ~Scalable) | unsigned(std::min<double>(Scaled, Scalable));
  }

private:
  RangeJudge Judge;
};

} // namespace

MCRegister ResidualEvictionAdvisor::tryFindEvictionCandidate(
    const LiveInterval &Range, const AllocationOrder &Order, uint8_t CostLimit,
    const SmallVirtRegSet &Fixed) const {
  SmallDenseMap<LiveInterval *, float, 32> Saved;
  auto Scale = [&](const LiveInterval &Of) {
    // An infinite weight means unspillable, which must not come or go.
    LiveInterval &Own = LIS->getInterval(Of.reg());
    if (Own.isSpillable() && Saved.try_emplace(&Own, Own.weight()).second)
      Own.setWeight(std::min(Own.weight() * Judge.getFactor(Own, &Of == &Range),
                             FLT_MAX));
  };
  Scale(Range);
  unsigned Cutoff = compat::getInterferenceCutoff();
  for (MCPhysReg Reg : RegClassInfo.getOrder(MRI->getRegClass(Range.reg())))
    for (MCRegUnit Unit : TRI->regunits(Reg))
      for (const LiveInterval *Other :
           Matrix->query(Range, Unit).interferingVRegs(Cutoff))
        Scale(*Other);

  MCRegister Choice = HeuristicEvictionAdvisor::tryFindEvictionCandidate(
      Range, Order, CostLimit, Fixed);
  for (auto [Scaled, Weight] : Saved)
    Scaled->setWeight(Weight);
  return Choice;
}

EvictionAdvisorPtr ReleaseEvictionProvider::getAdvisor(
    const MachineFunction &MF, const RAGreedy &RA, MachineBlockFrequencyInfo *,
    MachineLoopInfo *) {
  return std::make_unique<ResidualEvictionAdvisor>(MF, RA, *Net);
}

PriorityAdvisorPtr
ReleasePriorityProvider::getAdvisor(const MachineFunction &MF,
                                    const RAGreedy &RA, SlotIndexes &Indexes) {
  return std::make_unique<ResidualPriorityAdvisor>(MF, RA, Indexes, *Net);
}
