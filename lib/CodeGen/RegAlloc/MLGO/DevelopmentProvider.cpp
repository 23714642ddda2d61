#include "Compat/AllocationOrder.h"
#include "Compat/Allocator.h"
#include "RegAlloc/MLGO/ResidualTensors.h"
#include "RegAlloc/Providers.h"
#include "llvm/CodeGen/LiveInterval.h"
#include "llvm/CodeGen/LiveRegMatrix.h"

using namespace llvm;
using namespace passport;

/// Logs the tensors with a decision that has already been made.
class passport::DecisionRecorder final : public TensorRunner {
public:
  DecisionRecorder(LLVMContext &Ctx, const TensorFormat &Format,
                   TrainingLog &Log, DecisionSlot FromPolicy)
      : TensorRunner(Ctx, Format), Log(Log), FromPolicy(std::move(FromPolicy)) {
    if (Format.HasResidual)
      Residual.emplace();
  }

  TrainingLog &Log;
  std::optional<ResidualTensors> Residual;

protected:
  void *evaluateUntyped() override {
    std::optional<PolicyDecision> Made = std::exchange(*FromPolicy, {});
    // Where the heuristic has stepped in, there are no extra outputs.
    bool IsWhole = Made || getFormat().Extras.empty();
    std::string Extras = Made ? Made->Extras : "";
    Extras += Residual ? Residual->getBytes() : "";
    if (!getFormat().isEviction()) {
      if (IsWhole)
        Log.addDecision(*this, Extras, Made ? &Made->Priority : &Priority);
      // It may have been rounded up to 2^32, which LLVM cannot convert.
      Priority = 0;
      return &Priority;
    }
    if (Made)
      Column = Made->Column;
    // MLGO masks a range that has been evicted very often, and the heuristic
    // does not. Such a choice is no example to learn from.
    if (!isLegal(Column))
      Column = getLegalColumn();
    else if (IsWhole)
      Log.addDecision(*this, Extras, &Column);
    return &Column;
  }

private:
  DecisionSlot FromPolicy;
};

namespace {

class LoggingEvictionAdvisor final : public RegAllocEvictionAdvisor {
public:
  LoggingEvictionAdvisor(const MachineFunction &MF, const RAGreedy &RA,
                         MachineBlockFrequencyInfo *, MachineLoopInfo *,
                         EvictionAdvisorPtr Decider,
                         EvictionAdvisorPtr Describer,
                         DecisionRecorder &Tensors)
      : RegAllocEvictionAdvisor(MF, RA), Decider(std::move(Decider)),
        Describer(std::move(Describer)), Tensors(Tensors) {
    if (Tensors.Residual)
      Tensors.Residual->beginFunction(MF, *LIS);
  }

  MCRegister
  tryFindEvictionCandidate(const LiveInterval &Range,
                           const AllocationOrder &Order, uint8_t CostLimit,
                           const SmallVirtRegSet &Fixed) const override;

  bool canEvictHintInterference(const LiveInterval &Range, MCRegister Hint,
                                const SmallVirtRegSet &Fixed) const override {
    return Decider->canEvictHintInterference(Range, Hint, Fixed);
  }

private:
  /// The heaviest range in each register's way, which is what the heuristic
  /// weighs; and then \p Range.
  std::vector<const LiveInterval *>
  findRivals(const LiveInterval &Range, ArrayRef<MCPhysReg> Registers) const;

  EvictionAdvisorPtr Decider, Describer;
  DecisionRecorder &Tensors;
};

class LoggingPriorityAdvisor final : public RegAllocPriorityAdvisor {
public:
  LoggingPriorityAdvisor(const MachineFunction &MF, const RAGreedy &RA,
                         SlotIndexes &Indexes, PriorityAdvisorPtr Decider,
                         PriorityAdvisorPtr Describer,
                         DecisionRecorder &Tensors)
      : RegAllocPriorityAdvisor(MF, RA, &Indexes), Decider(std::move(Decider)),
        Describer(std::move(Describer)), Tensors(Tensors) {
    if (Tensors.Residual)
      Tensors.Residual->beginFunction(MF, *LIS);
  }

  unsigned getPriority(const LiveInterval &Range) const override {
    unsigned Priority = Decider->getPriority(Range);
    Tensors.Priority = float(Priority);
    if (Tensors.Residual)
      Tensors.Residual->setRanges(&Range, {*LIS, *VRM, RegClassInfo});
    Describer->getPriority(Range);
    return Priority;
  }

private:
  PriorityAdvisorPtr Decider, Describer;
  DecisionRecorder &Tensors;
};

} // namespace

std::vector<const LiveInterval *>
LoggingEvictionAdvisor::findRivals(const LiveInterval &Range,
                                   ArrayRef<MCPhysReg> Registers) const {
  std::vector<const LiveInterval *> Rivals(EvictNothing);
  for (auto [Reg, Heaviest] : zip(Registers, Rivals))
    for (MCRegUnit Unit : TRI->regunits(Reg))
      for (const LiveInterval *Other :
           Matrix->query(Range, Unit)
               .interferingVRegs(compat::getInterferenceCutoff()))
        if (!Heaviest || Other->weight() > Heaviest->weight())
          Heaviest = Other;
  Rivals.push_back(&Range);
  return Rivals;
}

MCRegister LoggingEvictionAdvisor::tryFindEvictionCandidate(
    const LiveInterval &Range, const AllocationOrder &Order, uint8_t CostLimit,
    const SmallVirtRegSet &Fixed) const {
  MCRegister Choice =
      Decider->tryFindEvictionCandidate(Range, Order, CostLimit, Fixed);
  compat::AllocationOrderCopy Columns(Range.reg(), RegClassInfo, *VRM, *Matrix);
  auto Fitted = Columns.fitInto(EvictNothing, Order);
  if (!Fitted || Columns.size() > size_t(EvictNothing)) {
    Tensors.Log.fail(Fitted ? describeCrowding(MF, Range.reg(), Columns.size())
                            : toString(Fitted.takeError()));
    return Choice;
  }
  if (Tensors.Residual)
    Tensors.Residual->setRanges(findRivals(Range, Columns.getRegisters()),
                                {*LIS, *VRM, RegClassInfo});
  Tensors.Column = Choice ? int64_t(Columns.find(Choice)) : EvictNothing;
  if (MCRegister Described =
          Describer->tryFindEvictionCandidate(Range, *Fitted, CostLimit, Fixed))
    if (Error E = Columns.check(Tensors.Column, Described))
      Tensors.Log.fail(toString(std::move(E)));
  return Choice;
}

template <typename BaseT, typename AdvisorPtrT, typename... ArgTs>
auto DevelopmentProvider<BaseT, AdvisorPtrT, ArgTs...>::create(
    LLVMContext &Ctx, std::unique_ptr<BaseT> Decider, StringRef LogPath,
    const TensorFormat &Format, DecisionSlot FromPolicy)
    -> Expected<std::unique_ptr<DevelopmentProvider>> {
  std::unique_ptr<DevelopmentProvider> P;
  if constexpr (IsEviction)
    P.reset(new DevelopmentProvider(LogPath, Format, Ctx));
  else
    P.reset(new DevelopmentProvider(LogPath, Format));
  P->Decider = std::move(Decider);

  auto Runner = std::make_unique<DecisionRecorder>(Ctx, Format, P->Log,
                                                   std::move(FromPolicy));
  P->Tensors = Runner.get();
  auto Plant = [&] {
    if constexpr (IsEviction)
      return compat::createMLEvictionProvider(Ctx, Format.Inputs,
                                              std::move(Runner));
    else
      return compat::createMLPriorityProvider(std::move(Runner));
  };
  if (Error E = Plant().moveInto(P->Describer))
    return E;
  return P;
}

template <typename BaseT, typename AdvisorPtrT, typename... ArgTs>
AdvisorPtrT DevelopmentProvider<BaseT, AdvisorPtrT, ArgTs...>::getAdvisor(
    const MachineFunction &MF, const RAGreedy &RA, ArgTs... Args) {
  using AdvisorT = std::conditional_t<IsEviction, LoggingEvictionAdvisor,
                                      LoggingPriorityAdvisor>;
  Log.beginFunction(MF.getFunction());
  return std::make_unique<AdvisorT>(
      MF, RA, Args..., Decider->getAdvisor(MF, RA, Args...),
      Describer->getAdvisor(MF, RA, Args...), *Tensors);
}

template class passport::DevelopmentProvider<
    EvictionProvider, EvictionAdvisorPtr, MachineBlockFrequencyInfo *,
    MachineLoopInfo *>;
template class passport::DevelopmentProvider<PriorityProvider,
                                             PriorityAdvisorPtr, SlotIndexes &>;
