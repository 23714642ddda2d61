// GCC hides a function whose parameters have hidden types. So an LLVM that GCC
// built, as conda-forge's is, does not export its advisors' constructors, nor
// one of their methods. For such an LLVM alone, this defines the three symbols
// by what it does export.

#include "Compat/Allocator.h"
#include "Compat/PrivateMember.h"
#include "passport/detail/Export.h"
#include "llvm/Analysis/NoInferenceModelRunner.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/IR/Function.h"

using namespace llvm;

namespace passport::compat {

PASSPORT_EXPOSE(MakeProvider,
                RegAllocEvictionAdvisorAnalysis::initializeProvider);
PASSPORT_EXPOSE(MadeProvider, RegAllocEvictionAdvisorAnalysis::Provider);

// NOLINTBEGIN(misc-use-internal-linkage): the linker knows them by these names.
PASSPORT_API void
constructEviction(void *Self, const MachineFunction &MF,
                  const RAGreedy &RA) asm("_ZN4llvm23RegAllocEvictionAdvisorC2E"
                                          "RKNS_15MachineFunctionERKNS_"
                                          "8RAGreedyE");
PASSPORT_API void
constructPriority(void *Self, const MachineFunction &MF, const RAGreedy &RA,
                  SlotIndexes *Indexes) asm("_ZN4llvm23RegAllocPriorityAdvisorC"
                                            "2ERKNS_15MachineFunctionERKNS_"
                                            "8RAGreedyEPNS_11SlotIndexesE");
PASSPORT_API MCRegister
findCandidate(const RegAllocEvictionAdvisor *Self, const LiveInterval &Range,
              const AllocationOrder &Order, uint8_t CostLimit,
              const SmallVirtRegSet
                  &Fixed) asm("_ZNK4llvm22DefaultEvictionAdvisor24tryFindEvicti"
                              "onCandidateERKNS_"
                              "12LiveIntervalERKNS_15AllocationOrderEhRKNS_"
                              "8SmallSetINS_8RegisterELj16ESt"
                              "4lessIS8_EEE");
// NOLINTEND(misc-use-internal-linkage)

/// Both bases hold only references and plain values, so a copy of one of LLVM's
/// making is as good as a new one. The derived class then sets its own vtable.
template <typename BaseT> static void copyBase(void *Self, const BaseT &From) {
  std::memcpy(Self, static_cast<const void *>(&From), sizeof(BaseT));
}

void constructEviction(void *Self, const MachineFunction &MF,
                       const RAGreedy &RA) {
  RegAllocEvictionAdvisorAnalysis Stock;
  (Stock.*memberOf(MakeProvider()))(
      RegAllocEvictionAdvisorAnalysisLegacy::AdvisorMode::Default,
      MF.getFunction().getContext());
  copyBase(
      Self,
      *(Stock.*memberOf(MadeProvider()))->getAdvisor(MF, RA, nullptr, nullptr));
}

void constructPriority(void *Self, const MachineFunction &MF,
                       const RAGreedy &RA, SlotIndexes *Indexes) {
  // LLVM gives its default provider only if no other mode was asked for.
  // Advisors::create has checked that this one can be made.
  auto Stock = cantFail(
      createMLPriorityProvider(std::make_unique<NoInferenceModelRunner>(
          MF.getFunction().getContext(), std::vector<TensorSpec>())));
  copyBase(Self, *Stock->getAdvisor(MF, RA, *Indexes));
}

MCRegister findCandidate(const RegAllocEvictionAdvisor *Self,
                         const LiveInterval &Range,
                         const AllocationOrder &Order, uint8_t CostLimit,
                         const SmallVirtRegSet &Fixed) {
  // LLVM's vtable still has the method.
  return Self->tryFindEvictionCandidate(Range, Order, CostLimit, Fixed);
}

} // namespace passport::compat
