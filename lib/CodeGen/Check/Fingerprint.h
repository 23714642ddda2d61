// Hashes that tell whether a pass changed a function, and whether two processes
// made the same one. They cost far less than printing it.

#ifndef PASSPORT_CHECK_FINGERPRINT_H
#define PASSPORT_CHECK_FINGERPRINT_H

#include <cstdint>

namespace llvm {
class Function;
class MachineFunction;
class Module;
} // namespace llvm

namespace passport {

/// LLVM's StructuralHash leaves out attributes, metadata, flags and alignments.
uint64_t fingerprint(const llvm::Function &F);

/// All of a module but the bodies of its functions.
uint64_t fingerprintGlobals(const llvm::Module &M);
uint64_t fingerprint(const llvm::Module &M);

/// LLVM's stableHashValue leaves out branch targets, register numbers and the
/// frame, which are just where two ports of a pass tend to part.
uint64_t fingerprint(const llvm::MachineFunction &MF);

} // namespace passport

#endif // PASSPORT_CHECK_FINGERPRINT_H
