// The advisors of a residual model.

#include "Compat/Allocator.h"
#include "RegAlloc/Budget.h"
#include "RegAlloc/Providers.h"
#include "RegAlloc/RangeFeatures.h"
#include "llvm/CodeGen/LiveIntervals.h"
#include "llvm/CodeGen/LiveRegMatrix.h"
#include "llvm/CodeGen/MachineBlockFrequencyInfo.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/RegisterClassInfo.h"
#include "llvm/Support/WithColor.h"
#include <cfloat>

using namespace llvm;
using namespace passport;

namespace {

/// Scales the spill weights, asks the heuristic, and restores them. What may be
/// evicted therefore stays LLVM's to say.
class ResidualEvictionAdvisor final : public HeuristicEvictionAdvisor {
public:
  ResidualEvictionAdvisor(const MachineFunction &MF, const RAGreedy &RA,
                          const MachineBlockFrequencyInfo &Frequencies,
                          PolicySelector &Policies,
                          ReleaseEvictionProvider &Maker);

  MCRegister
  tryFindEvictionCandidate(const LiveInterval &Range,
                           const AllocationOrder &Order, uint8_t CostLimit,
                           const SmallVirtRegSet &Fixed) const override;

private:
  /// A range is in the way of many others, so its scaled weight is kept for as
  /// long as its own weight stands.
  struct Scaling {
    float Own = -1, Scaled = 0;
    /// The last question for which it was scaled.
    unsigned Question = 0;
  };

  void scaleRivals(const LiveInterval &Range,
                   SmallVectorImpl<LiveInterval *> &Changed) const;

  std::optional<RangeJudge> Judge;
  uint64_t InferenceWork = 0;
  mutable std::optional<Budget> Allowance;
  mutable std::vector<Scaling> Scalings;
  mutable unsigned Question = 0;
};

class ResidualPriorityAdvisor final : public HeuristicPriorityAdvisor {
public:
  ResidualPriorityAdvisor(const MachineFunction &MF, const RAGreedy &RA,
                          SlotIndexes &Indexes, PolicySelector &Policies,
                          const ErrorHandler &OnError)
      : HeuristicPriorityAdvisor(MF, RA, Indexes), OnError(OnError) {
    Policy P = Policies.select(MF, *LIS, /*Frequencies=*/nullptr);
    if (const Network *Net = P.get(&Model::Priority)) {
      Judge.emplace(*Net, P.Index, *LIS, *VRM, RegClassInfo);
      InferenceWork = Budget::ofInference(*Net);
      Allowance.emplace(MF, "priority");
    }
  }

  unsigned getPriority(const LiveInterval &Range) const override {
    unsigned Stock = HeuristicPriorityAdvisor::getPriority(Range);
    // Ranges within a block are coloured best in the order that LLVM takes.
    if (!Judge || !Allowance || Range.empty() ||
        LIS->intervalIsInOneMBB(Range) ||
        !Allowance->spend(InferenceWork + Budget::ofAllocating(Range)))
      return Stock;
    if (Error E =
            compat::scalePriority(Stock, Range.getSize(),
                                  Judge->getFactor(Range, /*IsCandidate=*/true))
                .moveInto(Stock))
      OnError(std::move(E));
    return Stock;
  }

private:
  const ErrorHandler &OnError;
  std::optional<RangeJudge> Judge;
  uint64_t InferenceWork = 0;
  mutable std::optional<Budget> Allowance;
};

} // namespace

ResidualEvictionAdvisor::ResidualEvictionAdvisor(
    const MachineFunction &MF, const RAGreedy &RA,
    const MachineBlockFrequencyInfo &Frequencies, PolicySelector &Policies,
    ReleaseEvictionProvider &Maker)
    : HeuristicEvictionAdvisor(MF, RA) {
  Policy P = Policies.select(MF, *LIS, &Frequencies);
  if (P.isStock() || !Allowance.emplace(MF, "eviction").isOpen())
    return;
  if (const Network *Net = P.get(&Model::Eviction)) {
    Judge.emplace(*Net, P.Index, *LIS, *VRM, RegClassInfo);
    InferenceWork = Budget::ofInference(*Net);
  }
  if (P.getCalleeSavedCost() == 0 || compat::isCalleeSavedCostGiven())
    return;
  double Cost = double(Frequencies.getEntryFreq().getFrequency()) *
                P.getCalleeSavedCost();
  Maker.setCalleeSavedCost(RA, RegCosts,
                           BlockFrequency(uint64_t(std::min(Cost, 0x1p62))));
}

void ResidualEvictionAdvisor::scaleRivals(
    const LiveInterval &Range, SmallVectorImpl<LiveInterval *> &Changed) const {
  Scalings.resize(MRI->getNumVirtRegs());
  ++Question;
  auto Scale = [&](const LiveInterval &Of) {
    Scaling &S = Scalings[Of.reg().virtRegIndex()];
    // An infinite weight means unspillable, which must not come or go.
    if (std::exchange(S.Question, Question) == Question || !Of.isSpillable())
      return;
    // The candidate's own factor is not one to keep.
    bool IsCandidate = &Of == &Range;
    if (IsCandidate || S.Own != Of.weight()) {
      if (!Allowance->spend(InferenceWork))
        return;
      S.Own = Of.weight();
      S.Scaled = std::min(S.Own * Judge->getFactor(Of, IsCandidate), FLT_MAX);
    }
    Changed.push_back(&LIS->getInterval(Of.reg()));
  };
  Scale(Range);
  unsigned Cutoff = compat::getInterferenceCutoff();
  for (MCPhysReg Reg : RegClassInfo.getOrder(MRI->getRegClass(Range.reg())))
    for (MCRegUnit Unit : TRI->regunits(Reg))
      for (const LiveInterval *Other :
           Matrix->query(Range, Unit).interferingVRegs(Cutoff))
        Scale(*Other);
}

MCRegister ResidualEvictionAdvisor::tryFindEvictionCandidate(
    const LiveInterval &Range, const AllocationOrder &Order, uint8_t CostLimit,
    const SmallVirtRegSet &Fixed) const {
  SmallVector<LiveInterval *, 32> Changed;
  if (Judge && Allowance && Allowance->spend(Budget::ofAllocating(Range))) {
    scaleRivals(Range, Changed);
    if (!Allowance->spend(Changed.size() * 200))
      Changed.clear();
  }
  for (LiveInterval *Of : Changed)
    Of->setWeight(Scalings[Of->reg().virtRegIndex()].Scaled);
  MCRegister Choice = HeuristicEvictionAdvisor::tryFindEvictionCandidate(
      Range, Order, CostLimit, Fixed);
  for (LiveInterval *Of : Changed)
    Of->setWeight(Scalings[Of->reg().virtRegIndex()].Own);
  if (!Changed.empty())
    Scalings[Range.reg().virtRegIndex()] = {};
  return Choice;
}

EvictionAdvisorPtr ReleaseEvictionProvider::getAdvisor(
    const MachineFunction &MF, const RAGreedy &RA,
    MachineBlockFrequencyInfo *Frequencies, MachineLoopInfo *) {
  return std::make_unique<ResidualEvictionAdvisor>(MF, RA, *Frequencies,
                                                   *Policies, *this);
}

void ReleaseEvictionProvider::setCalleeSavedCost(
    const RAGreedy &RA, ArrayRef<uint8_t> RegisterCosts, BlockFrequency Cost) {
  if (KnowsGreedy == false)
    return;
  Error E = KnowsGreedy ? Error::success() : compat::checkGreedySize(RA);
  if (!E)
    E = compat::setCalleeSavedCost(RA, RegisterCosts, Cost);
  KnowsGreedy = !E;
  if (E)
    WithColor::warning(errs(), "passport")
        << "policies go without their cost of callee-saved registers, as " +
               toString(std::move(E)) + "\n";
}

PriorityAdvisorPtr
ReleasePriorityProvider::getAdvisor(const MachineFunction &MF,
                                    const RAGreedy &RA, SlotIndexes &Indexes) {
  return std::make_unique<ResidualPriorityAdvisor>(MF, RA, Indexes, *Policies,
                                                   OnError);
}
