// Counts the functions that greedy asks a provider about.

#ifndef PASSPORT_REGALLOC_ADVICECOUNT_H
#define PASSPORT_REGALLOC_ADVICECOUNT_H

#include "RegAlloc/PolicySelector.h"
#include "RegAlloc/Providers.h"

namespace passport {

struct AdviceCount {
  /// Those that no tuning file covered, those of them that were put to a model
  /// or the search, and those of these that it did not leave to the heuristic.
  unsigned Untuned = 0, Modelled = 0, Advised = 0;
};

class CountingProvider final : public EvictionProvider {
public:
  /// \p IsOutside if a network or a process takes the heuristic's place.
  CountingProvider(llvm::LLVMContext &Ctx,
                   std::unique_ptr<EvictionProvider> Counted, bool IsOutside,
                   const PolicySelector *Selector, AdviceCount &Count)
      : EvictionProvider(Counted->getAdvisorMode(), Ctx),
        Counted(std::move(Counted)), IsOutside(IsOutside), Selector(Selector),
        Count(Count) {}

  EvictionAdvisorPtr getAdvisor(const llvm::MachineFunction &MF,
                                const llvm::RAGreedy &RA,
                                llvm::MachineBlockFrequencyInfo *Frequencies,
                                llvm::MachineLoopInfo *Loops) override {
    EvictionAdvisorPtr Advisor =
        Counted->getAdvisor(MF, RA, Frequencies, Loops);
    // A function may be allocated in several rounds.
    if (std::exchange(Last, MF.getFunctionNumber()) != MF.getFunctionNumber()) {
      ++Count.Untuned;
      Count.Modelled += IsOutside || Selector;
      Count.Advised +=
          IsOutside || (Selector && !Selector->getSelected().isStock());
    }
    return Advisor;
  }

  void logRewardIfNeeded(const llvm::MachineFunction &MF,
                         llvm::function_ref<float()> GetReward) override {
    Counted->logRewardIfNeeded(MF, GetReward);
  }

private:
  std::unique_ptr<EvictionProvider> Counted;
  bool IsOutside;
  const PolicySelector *Selector;
  AdviceCount &Count;
  std::optional<unsigned> Last;
};

} // namespace passport

#endif // PASSPORT_REGALLOC_ADVICECOUNT_H
