// The parts of LLVM's register allocator that are exported, but declared in no
// installed header: its ML advisors, its score and its settings.

#ifndef PASSPORT_COMPAT_ALLOCATOR_H
#define PASSPORT_COMPAT_ALLOCATOR_H

#include "llvm/Analysis/MLModelRunner.h"
#include "llvm/CodeGen/RegAllocEvictionAdvisor.h"
#include "llvm/CodeGen/RegAllocPriorityAdvisor.h"
#include "llvm/Support/BlockFrequency.h"

namespace passport::compat {

/// LLVM's ML providers, with \p Runner where a compiled model would be. Their
/// advisors fill its tensors, which must be \p Inputs, and ask it for advice.
llvm::Expected<std::unique_ptr<llvm::RegAllocEvictionAdvisorProvider>>
createMLEvictionProvider(llvm::LLVMContext &Ctx,
                         llvm::ArrayRef<llvm::TensorSpec> Inputs,
                         std::unique_ptr<llvm::MLModelRunner> Runner);
llvm::Expected<std::unique_ptr<llvm::RegAllocPriorityAdvisorProvider>>
createMLPriorityProvider(std::unique_ptr<llvm::MLModelRunner> Runner);

/// LLVM's RegAllocScore, under the -regalloc-*-weight options.
double getRegAllocScore(const llvm::MachineFunction &MF,
                        const llvm::MachineBlockFrequencyInfo &Frequencies);
llvm::Error checkRegAllocScore();

/// How many interfering ranges make the heuristic give up on a register.
unsigned getInterferenceCutoff();

/// Fails unless the stack frame that holds \p RA has the size of the allocator
/// that setCalleeSavedCost knows. It unwinds the stack, so ask once.
llvm::Error checkGreedySize(const llvm::RAGreedy &RA);

/// Sets what it costs \p RA to be the first to use a callee-saved register, for
/// the function in hand. The option for that is global, and so unsafe to set
/// under threads. \p RegisterCosts must be those of an advisor of \p RA, and
/// checkGreedySize must have passed.
llvm::Error setCalleeSavedCost(const llvm::RAGreedy &RA,
                               llvm::ArrayRef<uint8_t> RegisterCosts,
                               llvm::BlockFrequency Cost);

/// Whether the user has set that option.
bool isCalleeSavedCostGiven();

/// The heuristic's \p Priority for a range that spans blocks, as if its \p Size
/// were \p Factor times as great. Its stage, hint and class still come first.
llvm::Expected<unsigned> scalePriority(unsigned Priority, unsigned Size,
                                       float Factor);

} // namespace passport::compat

#endif // PASSPORT_COMPAT_ALLOCATOR_H
