// An eviction advisor that keeps values in their registers if a loop uses them,
// and the range that wants the register is used in none:
//
//   llc-22 -load-pass-plugin=libKeepLoopValues.so -enable-new-pm in.ll

#include "passport/Advisor.h"
#include "passport/Plugin.h"
#include "llvm/CodeGen/LiveInterval.h"
#include "llvm/CodeGen/LiveRegMatrix.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"

using namespace llvm;

namespace {

class Advisor final : public passport::HeuristicEvictionAdvisor {
public:
  Advisor(const MachineFunction &MF, const RAGreedy &RA,
          const MachineLoopInfo &Loops)
      : HeuristicEvictionAdvisor(MF, RA), Loops(Loops) {}

  MCRegister
  tryFindEvictionCandidate(const LiveInterval &Range,
                           const AllocationOrder &Order, uint8_t CostLimit,
                           const SmallVirtRegSet &Fixed) const override {
    MCRegister Choice = HeuristicEvictionAdvisor::tryFindEvictionCandidate(
        Range, Order, CostLimit, Fixed);
    // Declining is always legal, unless the range cannot be spilled.
    if (!Choice || !Range.isSpillable() || isUsedInLoop(Range))
      return Choice;
    for (MCRegUnit Unit : TRI->regunits(Choice))
      for (const LiveInterval *Other :
           Matrix->query(Range, Unit).interferingVRegs())
        if (isUsedInLoop(*Other))
          return MCRegister();
    return Choice;
  }

private:
  bool isUsedInLoop(const LiveInterval &Range) const {
    return any_of(MRI->reg_nodbg_instructions(Range.reg()),
                  [&](const MachineInstr &MI) {
                    return Loops.getLoopFor(MI.getParent()) != nullptr;
                  });
  }

  const MachineLoopInfo &Loops;
};

struct Provider final : passport::EvictionProvider {
  explicit Provider(LLVMContext &Ctx)
      : passport::EvictionProvider(AdvisorMode::Release, Ctx) {}

  std::unique_ptr<RegAllocEvictionAdvisor>
  getAdvisor(const MachineFunction &MF, const RAGreedy &RA,
             MachineBlockFrequencyInfo *, MachineLoopInfo *Loops) override {
    return std::make_unique<Advisor>(MF, RA, *Loops);
  }
};

} // namespace

static void registerAdvisor(passport::Registry &R) {
  R.addProvider<passport::EvictionProvider>(
      [](Module &M) { return std::make_unique<Provider>(M.getContext()); });
}

PASSPORT_PLUGIN("keep-loop-values", registerAdvisor)
