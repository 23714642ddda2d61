#ifndef PASSPORT_REGALLOC_MLGO_REWARD_H
#define PASSPORT_REGALLOC_MLGO_REWARD_H

#include "passport/MachinePass.h"

namespace passport {

/// Offers the advisor providers their reward, after the last rewriter. LLVM's
/// own scoring pass does nothing unless LLVM was built with TFLite.
void addRewardPass(Registry &R);

} // namespace passport

#endif // PASSPORT_REGALLOC_MLGO_REWARD_H
