// Scores every policy of a model on each function, for the trainer and the
// tuner. Just before a function is allocated, the process forks for each
// policy, and the child runs only as far as the final score. So instruction
// selection is paid for once, and no machine function is cloned, which is
// lossy. The compilation itself goes on under LLVM's heuristic.

#ifndef PASSPORT_REGALLOC_TRIALS_H
#define PASSPORT_REGALLOC_TRIALS_H

#include "RegAlloc/Picker.h"
#include "passport/MachinePass.h"

namespace passport {

constexpr llvm::StringLiteral TrialEndPass = "passport-trial";

/// Adds the Picker that tries the policies of \p Policies, which may be null,
/// and appends a line of JSON for each function to \p Path.
void addTrials(Registry &R, std::shared_ptr<const Model> Policies,
               llvm::StringRef Path);

} // namespace passport

#endif // PASSPORT_REGALLOC_TRIALS_H
