// The three providers of each kind of advice. None knows a pass manager.

#ifndef PASSPORT_REGALLOC_PROVIDERS_H
#define PASSPORT_REGALLOC_PROVIDERS_H

#include "RegAlloc/TrainingLog.h"
#include "passport/Advisor.h"

namespace passport {

using EvictionAdvisorPtr = std::unique_ptr<llvm::RegAllocEvictionAdvisor>;
using PriorityAdvisorPtr = std::unique_ptr<llvm::RegAllocPriorityAdvisor>;

// Default: LLVM's heuristic, and no state.

class DefaultEvictionProvider final : public EvictionProvider {
public:
  explicit DefaultEvictionProvider(llvm::LLVMContext &Ctx)
      : EvictionProvider(AdvisorMode::Default, Ctx) {}

  EvictionAdvisorPtr getAdvisor(const llvm::MachineFunction &MF,
                                const llvm::RAGreedy &RA,
                                llvm::MachineBlockFrequencyInfo *,
                                llvm::MachineLoopInfo *) override {
    return std::make_unique<llvm::DefaultEvictionAdvisor>(MF, RA);
  }
};

template <typename AdvisorT = llvm::DefaultPriorityAdvisor>
class DefaultPriorityProvider final : public PriorityProvider {
public:
  DefaultPriorityProvider() : PriorityProvider(AdvisorMode::Default) {}

  PriorityAdvisorPtr getAdvisor(const llvm::MachineFunction &MF,
                                const llvm::RAGreedy &RA,
                                llvm::SlotIndexes &Indexes) override {
    return std::make_unique<AdvisorT>(MF, RA, &Indexes);
  }
};

// Release: the heuristic, corrected by a network.

class ReleaseEvictionProvider final : public EvictionProvider {
public:
  ReleaseEvictionProvider(llvm::LLVMContext &Ctx,
                          std::shared_ptr<const Network> Net)
      : EvictionProvider(AdvisorMode::Release, Ctx), Net(std::move(Net)) {}

  EvictionAdvisorPtr getAdvisor(const llvm::MachineFunction &MF,
                                const llvm::RAGreedy &RA,
                                llvm::MachineBlockFrequencyInfo *,
                                llvm::MachineLoopInfo *) override;

private:
  std::shared_ptr<const Network> Net;
};

class ReleasePriorityProvider final : public PriorityProvider {
public:
  explicit ReleasePriorityProvider(std::shared_ptr<const Network> Net)
      : PriorityProvider(AdvisorMode::Release), Net(std::move(Net)) {}

  PriorityAdvisorPtr getAdvisor(const llvm::MachineFunction &MF,
                                const llvm::RAGreedy &RA,
                                llvm::SlotIndexes &Indexes) override;

private:
  std::shared_ptr<const Network> Net;
};

// Release, over a channel: another process decides.

llvm::Expected<std::unique_ptr<EvictionProvider>>
createEvictionChannel(llvm::LLVMContext &Ctx, llvm::StringRef Base,
                      const ErrorHandler &OnError);
llvm::Expected<std::unique_ptr<PriorityProvider>>
createPriorityChannel(llvm::LLVMContext &Ctx, llvm::StringRef Base,
                      const ErrorHandler &OnError);

// Development: another provider decides, LLVM's ML advisor describes each
// decision in MLGO's tensors, and a log records both.

template <typename BaseT> class DevelopmentProvider : public BaseT {
public:
  void logRewardIfNeeded(const llvm::MachineFunction &,
                         llvm::function_ref<float()> GetReward) override {
    Log.endFunction(GetReward);
  }

  llvm::Error finish() { return Log.finish(); }

protected:
  template <typename... ArgTs>
  DevelopmentProvider(std::unique_ptr<BaseT> Decider, llvm::StringRef LogPath,
                      const TensorFormat &Format, ArgTs &...Args)
      : BaseT(BaseT::AdvisorMode::Development, Args...),
        Decider(std::move(Decider)), Log(LogPath, Format) {}

  std::unique_ptr<BaseT> Decider, Describer;
  TrainingLog Log;
};

class DevelopmentEvictionProvider final
    : public DevelopmentProvider<EvictionProvider> {
public:
  static llvm::Expected<std::unique_ptr<DevelopmentEvictionProvider>>
  create(llvm::LLVMContext &Ctx, std::unique_ptr<EvictionProvider> Decider,
         llvm::StringRef LogPath);

  EvictionAdvisorPtr getAdvisor(const llvm::MachineFunction &MF,
                                const llvm::RAGreedy &RA,
                                llvm::MachineBlockFrequencyInfo *Frequencies,
                                llvm::MachineLoopInfo *Loops) override;

  class Recorder;

private:
  using DevelopmentProvider::DevelopmentProvider;
  Recorder *Tensors = nullptr;
};

class DevelopmentPriorityProvider final
    : public DevelopmentProvider<PriorityProvider> {
public:
  static llvm::Expected<std::unique_ptr<DevelopmentPriorityProvider>>
  create(llvm::LLVMContext &Ctx, std::unique_ptr<PriorityProvider> Decider,
         llvm::StringRef LogPath);

  PriorityAdvisorPtr getAdvisor(const llvm::MachineFunction &MF,
                                const llvm::RAGreedy &RA,
                                llvm::SlotIndexes &Indexes) override;

  class Recorder;

private:
  using DevelopmentProvider::DevelopmentProvider;
  Recorder *Tensors = nullptr;
};

} // namespace passport

#endif // PASSPORT_REGALLOC_PROVIDERS_H
