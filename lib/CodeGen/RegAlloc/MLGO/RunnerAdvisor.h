// LLVM's ML advisors, deciding by a runner of ours: a network, a TFLite policy
// or a channel. LLVM masks the columns and caps the evictions of each range.

#ifndef PASSPORT_REGALLOC_MLGO_RUNNERADVISOR_H
#define PASSPORT_REGALLOC_MLGO_RUNNERADVISOR_H

#include "RegAlloc/MLGO/Tensors.h"
#include "passport/Advisor.h"

namespace passport {

class DecidingRunner : public TensorRunner {
public:
  using TensorRunner::TensorRunner;

  /// Whether it takes on an eviction for \p Range, among this many registers.
  /// It must not if they outnumber the columns. The heuristic decides the rest.
  virtual bool accepts(const llvm::MachineFunction &MF,
                       const llvm::LiveInterval &Range, size_t Registers) = 0;
  /// What a priority takes from the function's budget.
  virtual uint64_t getPriorityWork(const llvm::LiveInterval &) const {
    return 0;
  }
  /// Whether it is asked even where no model may advise.
  virtual bool decidesEveryPriority() const { return false; }
};

namespace tflite {
struct Policy;
} // namespace tflite

using Runner = std::unique_ptr<DecidingRunner>;

/// For a model of the MLGO kind.
Runner createModelRunner(llvm::LLVMContext &Ctx, const TensorFormat &Format,
                         std::shared_ptr<const Network> Net);
/// It leaves each decision in \p ForLog, unless that is null.
llvm::Expected<Runner>
createPolicyRunner(llvm::LLVMContext &Ctx, const TensorFormat &Format,
                   std::shared_ptr<const tflite::Policy> Policy,
                   DecisionSlot ForLog, ErrorHandler OnError);
/// Another process decides.
Runner createChannel(llvm::LLVMContext &Ctx, const TensorFormat &Format,
                     llvm::StringRef Base, ErrorHandler OnError);

/// ProviderT is EvictionProvider or PriorityProvider.
template <typename ProviderT>
llvm::Expected<std::unique_ptr<ProviderT>>
createRunnerProvider(llvm::LLVMContext &Ctx, Runner Decider,
                     const ErrorHandler &OnError);

} // namespace passport

#endif // PASSPORT_REGALLOC_MLGO_RUNNERADVISOR_H
