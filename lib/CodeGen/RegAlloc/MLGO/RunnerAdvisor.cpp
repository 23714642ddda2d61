#include "RegAlloc/MLGO/RunnerAdvisor.h"
#include "Compat/Allocator.h"
#include "RegAlloc/Providers.h"
#include "llvm/CodeGen/LiveInterval.h"

using namespace llvm;
using namespace passport;

namespace {

class AskingAdvisor final : public HeuristicEvictionAdvisor {
public:
  AskingAdvisor(const MachineFunction &MF, const RAGreedy &RA,
                EvictionAdvisorPtr Asker, DecidingRunner &Runner)
      : HeuristicEvictionAdvisor(MF, RA), Asker(std::move(Asker)),
        Runner(Runner) {}

  MCRegister
  tryFindEvictionCandidate(const LiveInterval &Range,
                           const AllocationOrder &Order, uint8_t CostLimit,
                           const SmallVirtRegSet &Fixed) const override {
    Register Reg = Range.reg();
    if (Runner.accepts(MF, Range,
                       getColumns(Reg, RegClassInfo, *VRM, *Matrix).size()))
      return Asker->tryFindEvictionCandidate(Range, Order, CostLimit, Fixed);
    return HeuristicEvictionAdvisor::tryFindEvictionCandidate(Range, Order,
                                                              CostLimit, Fixed);
  }

private:
  EvictionAdvisorPtr Asker;
  DecidingRunner &Runner;
};

class AskingProvider final : public EvictionProvider {
public:
  AskingProvider(LLVMContext &Ctx, std::unique_ptr<EvictionProvider> Asker,
                 DecidingRunner &Runner)
      : EvictionProvider(AdvisorMode::Release, Ctx), Asker(std::move(Asker)),
        Runner(Runner) {}

  EvictionAdvisorPtr getAdvisor(const MachineFunction &MF, const RAGreedy &RA,
                                MachineBlockFrequencyInfo *Frequencies,
                                MachineLoopInfo *Loops) override {
    return std::make_unique<AskingAdvisor>(
        MF, RA, Asker->getAdvisor(MF, RA, Frequencies, Loops), Runner);
  }

private:
  /// It owns Runner.
  std::unique_ptr<EvictionProvider> Asker;
  DecidingRunner &Runner;
};

} // namespace

Expected<std::unique_ptr<EvictionProvider>>
passport::createAskingProvider(LLVMContext &Ctx,
                               std::unique_ptr<DecidingRunner> Runner) {
  DecidingRunner &Planted = *Runner;
  auto Asker = compat::createMLEvictionProvider(Ctx, Planted.getFormat().Inputs,
                                                std::move(Runner));
  if (!Asker)
    return Asker.takeError();
  return std::make_unique<AskingProvider>(Ctx, std::move(*Asker), Planted);
}
