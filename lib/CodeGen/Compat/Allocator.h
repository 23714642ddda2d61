// The parts of LLVM's register allocator that are exported, but declared in no
// installed header: its ML advisors, its score and its settings.

#ifndef PASSPORT_COMPAT_ALLOCATOR_H
#define PASSPORT_COMPAT_ALLOCATOR_H

#include "llvm/Analysis/MLModelRunner.h"
#include "llvm/CodeGen/RegAllocEvictionAdvisor.h"
#include "llvm/CodeGen/RegAllocPriorityAdvisor.h"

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

} // namespace passport::compat

#endif // PASSPORT_COMPAT_ALLOCATOR_H
