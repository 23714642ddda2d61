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
};

llvm::Expected<std::unique_ptr<EvictionProvider>>
createRunnerProvider(llvm::LLVMContext &Ctx,
                     std::unique_ptr<DecidingRunner> Runner,
                     const ErrorHandler &OnError);

/// Each decision takes \p InferenceWork from the function's budget. Without it,
/// the heuristic steps in only where no model may advise.
llvm::Expected<std::unique_ptr<PriorityProvider>>
createRunnerPriorityProvider(std::unique_ptr<TensorRunner> Runner,
                             std::optional<uint64_t> InferenceWork);

} // namespace passport

#endif // PASSPORT_REGALLOC_MLGO_RUNNERADVISOR_H
