// Compiles each input once, and has the plugin try the candidates on each of
// its functions on the way. What the plugin reports is also the journal from
// which a killed run resumes.

#ifndef PASSPORT_TUNE_TUNER_H
#define PASSPORT_TUNE_TUNER_H

#include "absl/time/time.h"
#include "passport/Tuning.h"
#include <functional>

namespace passport {

struct TuningInput {
  std::string Name;
  /// Generates its code, with the plugin and these options. Runs on any thread.
  std::function<llvm::Error(llvm::ArrayRef<std::string>)> Compile;
  /// Whether llc compiles it, and has not been given a relocation model.
  bool MayBePIC = false;
};

struct TuningOptions {
  /// The tuning file. What it holds of these candidates is not tuned again.
  std::string File;
  /// The first policy is LLVM's heuristic.
  Model Candidates;
  /// How many of them to try.
  unsigned Count = 1;
  /// The inputs are known to lack some of the program, so nothing is dropped.
  bool IsPartial = false;
  unsigned Jobs = 0;
  absl::Time Deadline = absl::InfiniteFuture();
  /// K and N, if the inputs are one of several parts.
  std::optional<std::pair<unsigned, unsigned>> Shard = std::nullopt;
  /// Whether a function may take only those that -passport-search would try.
  bool AsSearch = false;
};

struct TuningResult {
  Tuning Written;
  /// Functions that the inputs have, that were tried in this run, and that have
  /// left the file.
  size_t Reached = 0, Tried = 0, Dropped = 0;
  /// False if time ran out. Then nothing is dropped, nor is it if the inputs
  /// have no function to allocate, or one of them crashes the compiler.
  bool IsComplete = true;
  /// Whether some input was tuned as position independent code too.
  bool TunedTwice = false;
  /// Of the functions that were tried for size, and how many had none.
  int64_t StockBytes = 0, TunedBytes = 0;
  size_t Unsized = 0;
};

/// The file is replaced at the end, whole, and not at all after an error.
llvm::Expected<TuningResult> tune(llvm::ArrayRef<TuningInput> Inputs,
                                  const TuningOptions &Opts);

/// Tuning::load, with the file's name in the error.
llvm::Expected<Tuning> readTuning(llvm::StringRef Path);

} // namespace passport

#endif // PASSPORT_TUNE_TUNER_H
