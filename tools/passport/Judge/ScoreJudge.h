// Judges policies by the score, and by bytes where a function asks to be small.
// The plugin does the trying, so one compilation measures every policy on every
// function; see Tuning/TrialRunner.h.

#ifndef PASSPORT_JUDGE_SCOREJUDGE_H
#define PASSPORT_JUDGE_SCOREJUDGE_H

#include "Toolchain/CompileJob.h"
#include "Tuning/TrialRecord.h"
#include "absl/time/time.h"

namespace passport {

struct ScoreJudge {
  /// A model file's bytes. With none, only LLVM's heuristic is measured.
  llvm::StringRef Policies = "";
  /// For the tuner: a tuning file of the functions to pass over. The others
  /// then get as many policies as they are worth, and their features are not
  /// taken.
  std::string Known = "";
  /// How many trials run at once, and when no more start.
  size_t Jobs = 1;
  absl::Time Deadline = absl::InfiniteFuture();
  /// Whether sizes are chosen just as the search chooses them.
  bool AsSearch = false;

  /// The plugin writes each record to \p Report as soon as it is made, so a
  /// kill loses only the function in hand. If that is empty, a scratch file
  /// serves.
  llvm::Expected<std::vector<TrialRecord>>
  measure(const CompileJob &Job, llvm::StringRef Report = "") const;
};

} // namespace passport

#endif // PASSPORT_JUDGE_SCOREJUDGE_H
