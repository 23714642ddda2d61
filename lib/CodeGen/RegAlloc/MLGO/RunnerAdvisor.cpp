#include "RegAlloc/MLGO/RunnerAdvisor.h"
#include "Compat/AllocationOrder.h"
#include "Compat/Allocator.h"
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
    if (!Runner.accepts(MF, Range, Columns.size()))
      return HeuristicEvictionAdvisor::tryFindEvictionCandidate(
          Range, Order, CostLimit, Fixed);
    MCRegister Choice =
        MLAdvice->tryFindEvictionCandidate(Range, Order, CostLimit, Fixed);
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
