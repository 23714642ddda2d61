// Counts the functions that greedy asks a provider about.

#ifndef PASSPORT_REGALLOC_ADVICECOUNT_H
#define PASSPORT_REGALLOC_ADVICECOUNT_H

#include "RegAlloc/Providers.h"

namespace passport {

struct AdviceCount {
  /// Those that no tuning file covered, and those of them that a model advised.
  unsigned Untuned = 0, Modelled = 0;
};

class CountingProvider final : public EvictionProvider {
public:
  CountingProvider(llvm::LLVMContext &Ctx,
                   std::unique_ptr<EvictionProvider> Counted, bool IsModel,
                   AdviceCount &Count)
      : EvictionProvider(Counted->getAdvisorMode(), Ctx),
        Counted(std::move(Counted)), IsModel(IsModel), Count(Count) {}

  EvictionAdvisorPtr getAdvisor(const llvm::MachineFunction &MF,
                                const llvm::RAGreedy &RA,
                                llvm::MachineBlockFrequencyInfo *Frequencies,
                                llvm::MachineLoopInfo *Loops) override {
    // A function may be allocated in several rounds.
    if (std::exchange(Last, MF.getFunctionNumber()) != MF.getFunctionNumber()) {
      ++Count.Untuned;
      Count.Modelled += IsModel;
    }
    return Counted->getAdvisor(MF, RA, Frequencies, Loops);
  }

  void logRewardIfNeeded(const llvm::MachineFunction &MF,
                         llvm::function_ref<float()> GetReward) override {
    Counted->logRewardIfNeeded(MF, GetReward);
  }

private:
  std::unique_ptr<EvictionProvider> Counted;
  bool IsModel;
  AdviceCount &Count;
  std::optional<unsigned> Last;
};

} // namespace passport

#endif // PASSPORT_REGALLOC_ADVICECOUNT_H
