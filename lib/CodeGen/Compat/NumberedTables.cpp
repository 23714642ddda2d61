#include "Compat/NumberedTables.h"
#include "Compat/PrivateMember.h"
#include "llvm/IR/Dominators.h"

using namespace llvm;

namespace passport::compat {

PASSPORT_EXPOSE(IREpoch, DomTreeBase<BasicBlock>::BlockNumberEpoch);
PASSPORT_EXPOSE(MachineEpoch, DomTreeBase<MachineBasicBlock>::BlockNumberEpoch);
PASSPORT_EXPOSE(PostEpoch,
                PostDomTreeBase<MachineBasicBlock>::BlockNumberEpoch);
PASSPORT_EXPOSE(IndexRanges, SlotIndexes::MBBRanges);
PASSPORT_EXPOSE(PlacementFrequencies, SpillPlacement::BlockFrequencies);
PASSPORT_EXPOSE(InstructionNumbers, ReachingDefInfo::InstIds);
PASSPORT_EXPOSE(DefsLeaving, ReachingDefInfo::MBBOutRegsInfos);
PASSPORT_EXPOSE(TraceBlocks, MachineTraceMetrics::BlockInfo);

static unsigned getEpoch(const MachineFunction &MF) {
  return GraphTraits<const MachineFunction *>::getNumberEpoch(&MF);
}

bool missedRenumbering(const DominatorTree &Tree, const Function &F) {
  return Tree.*memberOf(IREpoch()) != F.getBlockNumberEpoch();
}

bool missedRenumbering(const MachineDominatorTree &Tree,
                       const MachineFunction &MF) {
  return Tree.*memberOf(MachineEpoch()) != getEpoch(MF);
}

bool missedRenumbering(const MachinePostDominatorTree &Tree,
                       const MachineFunction &MF) {
  return Tree.*memberOf(PostEpoch()) != getEpoch(MF);
}

static bool covers(size_t Size, const MachineFunction &MF) {
  return all_of(MF, [&](const MachineBasicBlock &Block) {
    return size_t(Block.getNumber()) < Size;
  });
}

bool coversBlocks(const SlotIndexes &Indexes, const MachineFunction &MF) {
  return covers((Indexes.*memberOf(IndexRanges())).size(), MF);
}

bool coversBlocks(const SpillPlacement &Placement, const MachineFunction &MF) {
  return covers((Placement.*memberOf(PlacementFrequencies())).size(), MF);
}

bool haveSameTables(const ReachingDefInfo &A, const ReachingDefInfo &B) {
  return A.*memberOf(InstructionNumbers()) ==
             B.*memberOf(InstructionNumbers()) &&
         A.*memberOf(DefsLeaving()) == B.*memberOf(DefsLeaving());
}

ArrayRef<MachineTraceMetrics::FixedBlockInfo>
getCachedBlocks(const MachineTraceMetrics &Metrics) {
  return Metrics.*memberOf(TraceBlocks());
}

} // namespace passport::compat
