// The three providers of each kind of advice. None knows a pass manager.

#ifndef PASSPORT_REGALLOC_PROVIDERS_H
#define PASSPORT_REGALLOC_PROVIDERS_H

#include "RegAlloc/MLGO/TrainingLog.h"
#include "RegAlloc/PolicySelector.h"
#include "passport/Advisor.h"
#include "llvm/Support/BlockFrequency.h"

namespace passport {

using EvictionAdvisorPtr = std::unique_ptr<llvm::RegAllocEvictionAdvisor>;
using PriorityAdvisorPtr = std::unique_ptr<llvm::RegAllocPriorityAdvisor>;

/// A release provider that only passes the question on: \p GetAdvisor takes the
/// arguments of ProviderT's getAdvisor.
template <typename ProviderT, typename FnT>
std::unique_ptr<ProviderT> makeProvider(llvm::LLVMContext &Ctx,
                                        FnT GetAdvisor) {
  if constexpr (std::is_same_v<ProviderT, EvictionProvider>) {
    struct Relay final : EvictionProvider {
      Relay(llvm::LLVMContext &Ctx, FnT Get)
          : EvictionProvider(AdvisorMode::Release, Ctx), Get(std::move(Get)) {}
      EvictionAdvisorPtr
      getAdvisor(const llvm::MachineFunction &MF, const llvm::RAGreedy &RA,
                 llvm::MachineBlockFrequencyInfo *Frequencies,
                 llvm::MachineLoopInfo *Loops) override {
        return Get(MF, RA, Frequencies, Loops);
      }
      FnT Get;
    };
    return std::make_unique<Relay>(Ctx, std::move(GetAdvisor));
  } else {
    struct Relay final : PriorityProvider {
      explicit Relay(FnT Get)
          : PriorityProvider(AdvisorMode::Release), Get(std::move(Get)) {}
      PriorityAdvisorPtr getAdvisor(const llvm::MachineFunction &MF,
                                    const llvm::RAGreedy &RA,
                                    llvm::SlotIndexes &Indexes) override {
        return Get(MF, RA, Indexes);
      }
      FnT Get;
    };
    return std::make_unique<Relay>(std::move(GetAdvisor));
  }
}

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

// Release: the heuristic, corrected by the policy that is selected for each
// function.

class ReleaseEvictionProvider final : public EvictionProvider {
public:
  ReleaseEvictionProvider(llvm::LLVMContext &Ctx, PolicySelector &Policies,
                          const ErrorHandler &)
      : EvictionProvider(AdvisorMode::Release, Ctx), Policies(&Policies) {}

  EvictionAdvisorPtr getAdvisor(const llvm::MachineFunction &MF,
                                const llvm::RAGreedy &RA,
                                llvm::MachineBlockFrequencyInfo *,
                                llvm::MachineLoopInfo *) override;

  /// In a fork that has changed greedy's members, it warns once and does
  /// nothing.
  void setCalleeSavedCost(const llvm::RAGreedy &RA,
                          llvm::ArrayRef<uint8_t> RegisterCosts,
                          llvm::BlockFrequency Cost);

private:
  PolicySelector *Policies;
  std::optional<bool> KnowsGreedy;
};

class ReleasePriorityProvider final : public PriorityProvider {
public:
  ReleasePriorityProvider(llvm::LLVMContext &, PolicySelector &Policies,
                          ErrorHandler OnError)
      : PriorityProvider(AdvisorMode::Release), Policies(&Policies),
        OnError(std::move(OnError)) {}
  /// With a model other than the eviction provider's.
  ReleasePriorityProvider(std::shared_ptr<const Model> Own,
                          ErrorHandler OnError)
      : PriorityProvider(AdvisorMode::Release),
        Alone(std::make_unique<PolicySelector>(std::move(Own))),
        Policies(Alone.get()), OnError(std::move(OnError)) {}

  PriorityAdvisorPtr getAdvisor(const llvm::MachineFunction &MF,
                                const llvm::RAGreedy &RA,
                                llvm::SlotIndexes &Indexes) override;

private:
  std::unique_ptr<PolicySelector> Alone;
  PolicySelector *Policies;
  ErrorHandler OnError;
};

// Development: another provider decides, LLVM's ML advisor describes each
// decision in MLGO's tensors, and a log records both.

class DecisionRecorder;

/// \p ArgTs end the parameters of BaseT's getAdvisor.
template <typename BaseT, typename AdvisorPtrT, typename... ArgTs>
class DevelopmentProvider final : public BaseT {
public:
  static llvm::Expected<std::unique_ptr<DevelopmentProvider>>
  create(llvm::LLVMContext &Ctx, std::unique_ptr<BaseT> Decider,
         llvm::StringRef LogPath, const TensorFormat &Format,
         DecisionSlot FromPolicy);

  AdvisorPtrT getAdvisor(const llvm::MachineFunction &MF,
                         const llvm::RAGreedy &RA, ArgTs... Args) override;

  void logRewardIfNeeded(const llvm::MachineFunction &,
                         llvm::function_ref<float()> GetReward) override {
    Log.endFunction(GetReward);
  }

  llvm::Error finish() { return Log.finish(); }

private:
  static constexpr bool IsEviction = std::is_same_v<BaseT, EvictionProvider>;

  template <typename... BaseArgTs>
  DevelopmentProvider(llvm::StringRef LogPath, const TensorFormat &Format,
                      BaseArgTs &...BaseArgs)
      : BaseT(BaseT::AdvisorMode::Development, BaseArgs...),
        Log(LogPath, Format) {}

  TrainingLog Log;
  std::unique_ptr<BaseT> Decider, Describer;
  /// Describer owns it.
  DecisionRecorder *Tensors = nullptr;
};

using DevelopmentEvictionProvider =
    DevelopmentProvider<EvictionProvider, EvictionAdvisorPtr,
                        llvm::MachineBlockFrequencyInfo *,
                        llvm::MachineLoopInfo *>;
using DevelopmentPriorityProvider =
    DevelopmentProvider<PriorityProvider, PriorityAdvisorPtr,
                        llvm::SlotIndexes &>;

} // namespace passport

#endif // PASSPORT_REGALLOC_PROVIDERS_H
