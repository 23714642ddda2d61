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

class RunnerProvider final : public EvictionProvider {
public:
  RunnerProvider(LLVMContext &Ctx, std::unique_ptr<EvictionProvider> MLAdvice,
                 DecidingRunner &Runner, ErrorHandler OnError)
      : EvictionProvider(AdvisorMode::Release, Ctx),
        MLAdvice(std::move(MLAdvice)), Runner(Runner),
        OnError(std::move(OnError)) {}

  EvictionAdvisorPtr getAdvisor(const MachineFunction &MF, const RAGreedy &RA,
                                MachineBlockFrequencyInfo *Frequencies,
                                MachineLoopInfo *Loops) override {
    return std::make_unique<RunnerAdvisor>(
        MF, RA, MLAdvice->getAdvisor(MF, RA, Frequencies, Loops), Runner,
        OnError);
  }

private:
  /// It owns Runner.
  std::unique_ptr<EvictionProvider> MLAdvice;
  DecidingRunner &Runner;
  ErrorHandler OnError;
};

class RunnerPriorityAdvisor final : public HeuristicPriorityAdvisor {
public:
  RunnerPriorityAdvisor(const MachineFunction &MF, const RAGreedy &RA,
                        SlotIndexes &Indexes, PriorityAdvisorPtr MLAdvice,
                        std::optional<uint64_t> InferenceWork)
      : HeuristicPriorityAdvisor(MF, RA, Indexes),
        MLAdvice(std::move(MLAdvice)), InferenceWork(InferenceWork),
        Allowance(MF, "priority") {}

  unsigned getPriority(const LiveInterval &Range) const override {
    return Allowance.spend(
               InferenceWork ? *InferenceWork + Budget::ofAllocating(Range) : 0)
               ? MLAdvice->getPriority(Range)
               : HeuristicPriorityAdvisor::getPriority(Range);
  }

private:
  PriorityAdvisorPtr MLAdvice;
  std::optional<uint64_t> InferenceWork;
  mutable Budget Allowance;
};

class RunnerPriorityProvider final : public PriorityProvider {
public:
  RunnerPriorityProvider(std::unique_ptr<PriorityProvider> MLAdvice,
                         std::optional<uint64_t> InferenceWork)
      : PriorityProvider(AdvisorMode::Release), MLAdvice(std::move(MLAdvice)),
        InferenceWork(InferenceWork) {}

  PriorityAdvisorPtr getAdvisor(const MachineFunction &MF, const RAGreedy &RA,
                                SlotIndexes &Indexes) override {
    return std::make_unique<RunnerPriorityAdvisor>(
        MF, RA, Indexes, MLAdvice->getAdvisor(MF, RA, Indexes), InferenceWork);
  }

private:
  std::unique_ptr<PriorityProvider> MLAdvice;
  std::optional<uint64_t> InferenceWork;
};

} // namespace

Expected<std::unique_ptr<EvictionProvider>>
passport::createRunnerProvider(LLVMContext &Ctx,
                               std::unique_ptr<DecidingRunner> Runner,
                               const ErrorHandler &OnError) {
  DecidingRunner &Planted = *Runner;
  auto MLAdvice = compat::createMLEvictionProvider(
      Ctx, Planted.getFormat().Inputs, std::move(Runner));
  if (!MLAdvice)
    return MLAdvice.takeError();
  return std::make_unique<RunnerProvider>(Ctx, std::move(*MLAdvice), Planted,
                                          OnError);
}

Expected<std::unique_ptr<PriorityProvider>>
passport::createRunnerPriorityProvider(std::unique_ptr<TensorRunner> Runner,
                                       std::optional<uint64_t> InferenceWork) {
  auto MLAdvice = compat::createMLPriorityProvider(std::move(Runner));
  if (!MLAdvice)
    return MLAdvice.takeError();
  return std::make_unique<RunnerPriorityProvider>(std::move(*MLAdvice),
                                                  InferenceWork);
}
