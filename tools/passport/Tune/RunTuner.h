// Tunes a program by what it executes. Each build tries another variant of
// every hot function, and a last one checks the winners together.

#ifndef PASSPORT_TUNE_RUNTUNER_H
#define PASSPORT_TUNE_RUNTUNER_H

#include "Run/Testbed.h"
#include "absl/time/time.h"

namespace passport {

/// Stock's, one of variants, and the last.
constexpr unsigned LeastBuilds = 3;

struct RunTuningOptions {
  /// The first is LLVM's heuristic.
  Model Policies;
  /// The most, with stock's and the last.
  unsigned Builds = 0;
  absl::Time Deadline = absl::InfiniteFuture();
  /// What the file held. Its entries are the first to be tried.
  const Tuning *Old = nullptr;
  /// Told of each build, and of what is left out.
  std::function<void(const llvm::Twine &)> Report, Note;
};

struct RunTuning {
  Tuning File;
  /// The keys of the old file whose functions have been judged again.
  std::set<Tuning::Key> Superseded;
  /// The whole run's, from stock's build and from the last.
  Counts Stock, Tuned;
  unsigned Builds = 0;
  /// False if no variant was counted, or none changed a count.
  bool HasLearned = false;
  /// False if time ran out.
  bool IsComplete = true;
  /// The first build that was wrong: how, and its tuning file.
  std::string Fault, FaultyFile;
};

llvm::Expected<RunTuning> tuneByRunning(Testbed &Bed,
                                        const RunTuningOptions &Opts);

/// As in "0.9612 of stock's instructions and 0.9400 of its data accesses".
std::string describeGain(const Counts &Stock, const Counts &Tuned);

} // namespace passport

#endif // PASSPORT_TUNE_RUNTUNER_H
