#include "RegAlloc/MLGO/RunnerAdvisor.h"
#include "Compat/AllocationOrder.h"
#include "Compat/Allocator.h"
#include "RegAlloc/Budget.h"
#include "RegAlloc/Providers.h"
#include "llvm/CodeGen/LiveInterval.h"

using namespace llvm;
using namespace passport;

namespace {

class RunnerAdvisor final : public HeuristicEvictionAdvisor {
public:
  RunnerAdvisor(const MachineFunction &MF, const RAGreedy &RA,
                EvictionAdvisorPtr MLAdvice, DecidingRunner &Runner,
                const ErrorHandler &OnError)
      : HeuristicEvictionAdvisor(MF, RA), MLAdvice(std::move(MLAdvice)),
        Runner(Runner), OnError(OnError) {}

  MCRegister
  tryFindEvictionCandidate(const LiveInterval &Range,
                           const AllocationOrder &Order, uint8_t CostLimit,
                           const SmallVirtRegSet &Fixed) const override {
    compat::AllocationOrderCopy Columns(Range.reg(), RegClassInfo, *VRM,
                                        *Matrix);
    auto Fitted = Columns.fitInto(EvictNothing, Order);
    if (!Fitted)
      OnError(Fitted.takeError());
    if (!Fitted || !Runner.accepts(MF, Range, Columns.size()))
      return HeuristicEvictionAdvisor::tryFindEvictionCandidate(
          Range, Order, CostLimit, Fixed);
    MCRegister Choice =
        MLAdvice->tryFindEvictionCandidate(Range, *Fitted, CostLimit, Fixed);
    if (Error E =
            Choice ? Columns.check(Runner.Column, Choice) : Error::success())
      OnError(std::move(E));
    return Choice;
  }

private:
  EvictionAdvisorPtr MLAdvice;
  DecidingRunner &Runner;
  const ErrorHandler &OnError;
};

class RunnerPriorityAdvisor final : public HeuristicPriorityAdvisor {
public:
  RunnerPriorityAdvisor(const MachineFunction &MF, const RAGreedy &RA,
                        SlotIndexes &Indexes, PriorityAdvisorPtr MLAdvice,
                        const DecidingRunner &Runner)
      : HeuristicPriorityAdvisor(MF, RA, Indexes),
        MLAdvice(std::move(MLAdvice)), Runner(Runner),
        Allowance(MF, "priority") {}

  unsigned getPriority(const LiveInterval &Range) const override {
    return Allowance.spend(Runner.getPriorityWork(Range))
               ? MLAdvice->getPriority(Range)
               : HeuristicPriorityAdvisor::getPriority(Range);
  }

private:
  PriorityAdvisorPtr MLAdvice;
  const DecidingRunner &Runner;
  mutable Budget Allowance;
};

} // namespace

template <>
Expected<std::unique_ptr<EvictionProvider>>
passport::createRunnerProvider(LLVMContext &Ctx, Runner Decider,
                               const ErrorHandler &OnError) {
  DecidingRunner &Planted = *Decider;
  std::shared_ptr<EvictionProvider> Owner;
  if (Error E = compat::createMLEvictionProvider(
                    Ctx, Planted.getFormat().Inputs, std::move(Decider))
                    .moveInto(Owner))
    return E;
  return makeProvider<EvictionProvider>(
      Ctx, [Owner, &Planted, OnError](auto &MF, auto &RA, auto... Args) {
        return std::make_unique<RunnerAdvisor>(
            MF, RA, Owner->getAdvisor(MF, RA, Args...), Planted, OnError);
      });
}

template <>
Expected<std::unique_ptr<PriorityProvider>>
passport::createRunnerProvider(LLVMContext &Ctx, Runner Decider,
                               const ErrorHandler &) {
  DecidingRunner &Planted = *Decider;
  auto MLAdvice = compat::createMLPriorityProvider(std::move(Decider));
  if (!MLAdvice || Planted.decidesEveryPriority())
    return MLAdvice;
  std::shared_ptr<PriorityProvider> Owner = std::move(*MLAdvice);
  return makeProvider<PriorityProvider>(
      Ctx, [Owner, &Planted](auto &MF, auto &RA, SlotIndexes &Indexes) {
        return std::make_unique<RunnerPriorityAdvisor>(
            MF, RA, Indexes, Owner->getAdvisor(MF, RA, Indexes), Planted);
      });
}
