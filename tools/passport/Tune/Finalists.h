// Counts are not time. So where the user allows it, the last few tuning files
// are timed against stock before one is kept.

#ifndef PASSPORT_TUNE_FINALISTS_H
#define PASSPORT_TUNE_FINALISTS_H

#include "Run/Program.h"
#include "Run/Timing.h"
#include "passport/Tuning.h"

namespace passport::tool {

/// Whatever is chosen by timing has luck on its side, so it is then judged in
/// other layouts.
constexpr unsigned ChoosingLayouts = 12, JudgingLayouts = 24;

struct TimedChoice {
  /// There is none if the best is slower than stock.
  std::optional<size_t> Kept;
  /// One line for the user.
  std::string Verdict;
};

/// \p Luck is the control's time. Both are over stock's.
TimedChoice judgeTime(size_t Finalist, const Estimate &Tuned,
                      const Estimate &Luck);

/// Another takes the place of the first only if it is shown to be faster. \p
/// Subject must have all those layouts, and no build yet.
llvm::Expected<TimedChoice> timeFinalists(Program &Subject,
                                          llvm::ArrayRef<Tuning> Finalists);

} // namespace passport::tool

#endif // PASSPORT_TUNE_FINALISTS_H
