// What a pass can do with greedy's analyses, if it stands just before greedy's
// last round. Each function returns whether the code changed.

#ifndef PASSPORT_COMPAT_BEFOREGREEDY_H
#define PASSPORT_COMPAT_BEFOREGREEDY_H

namespace llvm {
class MachineFunction;
class Pass;
} // namespace llvm

namespace passport::compat {

/// Greedy then finds each range assigned, and leaves it so.
bool runBasicAllocator(llvm::MachineFunction &MF, llvm::Pass &From);

/// Has greedy split live ranges as if every block ran once. A copy or a spill
/// takes the same bytes anywhere.
bool flattenSpillCosts(llvm::MachineFunction &MF, llvm::Pass &From);

} // namespace passport::compat

#endif // PASSPORT_COMPAT_BEFOREGREEDY_H
