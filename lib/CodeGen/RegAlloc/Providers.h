// The three providers of each kind of advice. None knows a pass manager.

#ifndef PASSPORT_REGALLOC_PROVIDERS_H
#define PASSPORT_REGALLOC_PROVIDERS_H

#include "RegAlloc/MLGO/TrainingLog.h"
#include "RegAlloc/PolicySelector.h"
#include "passport/Advisor.h"

namespace passport {

namespace tflite {
struct Policy;
} // namespace tflite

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

// Release: the heuristic, corrected by the policy that is selected for each
// function.

class ReleaseEvictionProvider final : public EvictionProvider {
public:
  ReleaseEvictionProvider(llvm::LLVMContext &Ctx, PolicySelector &Policies,
                          ErrorHandler OnError)
      : EvictionProvider(AdvisorMode::Release, Ctx), Policies(&Policies),
        OnError(std::move(OnError)) {}

  EvictionAdvisorPtr getAdvisor(const llvm::MachineFunction &MF,
                                const llvm::RAGreedy &RA,
                                llvm::MachineBlockFrequencyInfo *,
                                llvm::MachineLoopInfo *) override;

private:
  PolicySelector *Policies;
  ErrorHandler OnError;
  bool SizeIsChecked = false;
};

class ReleasePriorityProvider final : public PriorityProvider {
public:
  /// Follows the eviction provider's selections.
  ReleasePriorityProvider(PolicySelector &Shared, ErrorHandler OnError)
      : PriorityProvider(AdvisorMode::Release), Policies(&Shared),
        OnError(std::move(OnError)) {}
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

// Release, with a model of the MLGO kind: its network decides.

llvm::Expected<std::unique_ptr<EvictionProvider>>
createMLGOEviction(llvm::LLVMContext &Ctx, std::shared_ptr<const Network> Net,
                   const ErrorHandler &OnError);
llvm::Expected<std::unique_ptr<PriorityProvider>>
createMLGOPriority(llvm::LLVMContext &Ctx, std::shared_ptr<const Network> Net,
                   const ErrorHandler &OnError);

// Release, with a TFLite policy, which leaves each decision in a slot if it is
// given one.

llvm::Expected<std::unique_ptr<EvictionProvider>>
createPolicyEviction(llvm::LLVMContext &Ctx,
                     std::shared_ptr<const tflite::Policy> Policy,
                     DecisionSlot ForLog, const ErrorHandler &OnError);
llvm::Expected<std::unique_ptr<PriorityProvider>>
createPolicyPriority(llvm::LLVMContext &Ctx,
                     std::shared_ptr<const tflite::Policy> Policy,
                     DecisionSlot ForLog, const ErrorHandler &OnError);

// Release, over a channel: another process decides.

llvm::Expected<std::unique_ptr<EvictionProvider>>
createEvictionChannel(llvm::LLVMContext &Ctx, llvm::StringRef Base,
                      const ErrorHandler &OnError);
llvm::Expected<std::unique_ptr<PriorityProvider>>
createPriorityChannel(llvm::LLVMContext &Ctx, llvm::StringRef Base,
                      const ErrorHandler &OnError);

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
