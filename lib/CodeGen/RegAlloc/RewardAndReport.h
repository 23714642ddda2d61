// The passes that measure the score, at its two points.

#ifndef PASSPORT_REGALLOC_REWARDANDREPORT_H
#define PASSPORT_REGALLOC_REWARDANDREPORT_H

#include "passport/MachinePass.h"

namespace passport {

/// Offers the advisor providers their reward, after the last rewriter. LLVM's
/// own scoring pass does nothing unless LLVM was built with TFLite.
void addRewardPass(Registry &R);

constexpr llvm::StringLiteral ScoreReportPass = "passport-score";

/// Appends each function's final score to \p Path. It is taken once the frame
/// is laid out and tidied, so that saving callee-saved registers counts.
void addScoreReport(Registry &R, llvm::StringRef Path);

/// Where the final score is taken, if the pipeline gets there.
std::optional<Position> findFinalPoint(const Registry &R);

} // namespace passport

#endif // PASSPORT_REGALLOC_REWARDANDREPORT_H
