#include "RegAlloc/MLGO/RunnerAdvisor.h"
#include "Compat/Allocator.h"
#include "RegAlloc/Providers.h"
#include "llvm/CodeGen/LiveInterval.h"

using namespace llvm;
using namespace passport;

namespace {

class RunnerAdvisor final : public HeuristicEvictionAdvisor {
public:
  RunnerAdvisor(const MachineFunction &MF, const RAGreedy &RA,
                EvictionAdvisorPtr MLAdvice, DecidingRunner &Runner)
      : HeuristicEvictionAdvisor(MF, RA), MLAdvice(std::move(MLAdvice)),
        Runner(Runner) {}

  MCRegister
  tryFindEvictionCandidate(const LiveInterval &Range,
                           const AllocationOrder &Order, uint8_t CostLimit,
                           const SmallVirtRegSet &Fixed) const override {
    Register Reg = Range.reg();
    if (Runner.accepts(MF, Range,
                       getColumns(Reg, RegClassInfo, *VRM, *Matrix).size()))
      return MLAdvice->tryFindEvictionCandidate(Range, Order, CostLimit, Fixed);
    return HeuristicEvictionAdvisor::tryFindEvictionCandidate(Range, Order,
                                                              CostLimit, Fixed);
  }

private:
  EvictionAdvisorPtr MLAdvice;
  DecidingRunner &Runner;
};

class RunnerProvider final : public EvictionProvider {
public:
  RunnerProvider(LLVMContext &Ctx, std::unique_ptr<EvictionProvider> MLAdvice,
                 DecidingRunner &Runner)
      : EvictionProvider(AdvisorMode::Release, Ctx),
        MLAdvice(std::move(MLAdvice)), Runner(Runner) {}

  EvictionAdvisorPtr getAdvisor(const MachineFunction &MF, const RAGreedy &RA,
                                MachineBlockFrequencyInfo *Frequencies,
                                MachineLoopInfo *Loops) override {
    return std::make_unique<RunnerAdvisor>(
        MF, RA, MLAdvice->getAdvisor(MF, RA, Frequencies, Loops), Runner);
  }

private:
  /// It owns Runner.
  std::unique_ptr<EvictionProvider> MLAdvice;
  DecidingRunner &Runner;
};

} // namespace

Expected<std::unique_ptr<EvictionProvider>>
passport::createRunnerProvider(LLVMContext &Ctx,
                               std::unique_ptr<DecidingRunner> Runner) {
  DecidingRunner &Planted = *Runner;
  auto MLAdvice = compat::createMLEvictionProvider(
      Ctx, Planted.getFormat().Inputs, std::move(Runner));
  if (!MLAdvice)
    return MLAdvice.takeError();
  return std::make_unique<RunnerProvider>(Ctx, std::move(*MLAdvice), Planted);
}
