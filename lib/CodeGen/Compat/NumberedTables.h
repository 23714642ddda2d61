// Several analyses keep tables by block number or by instruction, and index
// them unchecked. These compare the tables, and so are safe on a stale result.

#ifndef PASSPORT_COMPAT_NUMBEREDTABLES_H
#define PASSPORT_COMPAT_NUMBEREDTABLES_H

#include "Compat/MachineAnalyses.h"

namespace llvm {
class DominatorTree;
} // namespace llvm

namespace passport::compat {

/// Whether the blocks have been renumbered, and the tree not told.
bool missedRenumbering(const llvm::DominatorTree &Tree,
                       const llvm::Function &F);
bool missedRenumbering(const llvm::MachineDominatorTree &Tree,
                       const llvm::MachineFunction &MF);
bool missedRenumbering(const llvm::MachinePostDominatorTree &Tree,
                       const llvm::MachineFunction &MF);

/// Whether the table has an entry for every block's number.
bool coversBlocks(const llvm::SlotIndexes &Indexes,
                  const llvm::MachineFunction &MF);
bool coversBlocks(const llvm::SpillPlacement &Placement,
                  const llvm::MachineFunction &MF);

/// Whether they number the instructions alike, and agree on what leaves each
/// block.
bool haveSameTables(const llvm::ReachingDefInfo &A,
                    const llvm::ReachingDefInfo &B);

/// What \p Metrics has cached of each block, by number.
llvm::ArrayRef<llvm::MachineTraceMetrics::FixedBlockInfo>
getCachedBlocks(const llvm::MachineTraceMetrics &Metrics);

} // namespace passport::compat

#endif // PASSPORT_COMPAT_NUMBEREDTABLES_H
