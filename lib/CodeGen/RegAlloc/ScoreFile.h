// What -passport-score writes.

#ifndef PASSPORT_REGALLOC_SCOREFILE_H
#define PASSPORT_REGALLOC_SCOREFILE_H

#include "passport/MachinePass.h"

namespace passport {

constexpr llvm::StringLiteral ScoreReportPass = "passport-score";

/// Appends each function's final score to \p Path. It is taken once the frame
/// is laid out and tidied, so that saving callee-saved registers counts.
void addScoreReport(Registry &R, llvm::StringRef Path);

/// Where the final score is taken, if the pipeline gets there.
std::optional<Position> findFinalPoint(const Registry &R);

/// Offers the advisor providers their reward, after the last rewriter. LLVM's
/// own scoring pass does nothing unless LLVM was built with TFLite.
void addRewardPass(Registry &R);

} // namespace passport

#endif // PASSPORT_REGALLOC_SCOREFILE_H
