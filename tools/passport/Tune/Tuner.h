// `passport tune` is one search, that of Tuning/Climb.h, under one of two
// judges. This holds what does not depend on which: the old file, the
// checkpoint, the time, and the new file. The judges differ in how they know a
// function, and so each settles for itself which old entries its results
// replace.

#ifndef PASSPORT_TUNE_TUNER_H
#define PASSPORT_TUNE_TUNER_H

#include "Judge/Checkpoint.h"
#include "Run/Program.h"
#include "Toolchain/Subcommand.h"
#include "absl/time/time.h"
#include "passport/Tuning.h"

namespace passport::tool {

struct TuningOptions {
  std::string File;
  /// The first policy is LLVM's heuristic.
  Model Candidates;
  /// How many of them to try.
  unsigned Count = 1, Jobs = 0;
  absl::Time Deadline = absl::InfiniteFuture();
  /// Whether a program that runs may be timed too.
  bool IsTimed = false;
};

struct TuningRun : TuningOptions {
  /// What the file held.
  const Tuning &Old;
  const Checkpoint &Store;
  Notes &Note;
};

struct TuningResult {
  /// With the old entries that stay. If there is none, the old file is left.
  std::optional<Tuning> File;
  /// False if time ran out.
  bool IsComplete = true;
  /// What is said after the file's name, and after its gains.
  std::string Headline, Closing;
  /// An error for each program of which a variant was wrong.
  std::vector<std::string> Faults;
};

/// The file is replaced at the end, whole, and not at all after an error.
llvm::Expected<Status> tune(
    const TuningOptions &Opts, bool RunsPrograms,
    llvm::function_ref<llvm::Expected<TuningResult>(const TuningRun &)> Search);

struct ScoreInputs {
  /// Files, folders and corpora; and a compile_commands.json, or nothing.
  std::vector<std::string> Paths;
  std::string Build;
  /// K and N, if only one of several parts is to be tuned.
  std::optional<std::pair<unsigned, unsigned>> Shard;
  /// Whether a function may take only what -passport-search would try.
  bool AsSearch = false;
};

llvm::Expected<TuningResult> tuneByScore(const TuningRun &Run,
                                         const ScoreInputs &Inputs,
                                         const CompileJob &Llc);

struct CountedInput {
  /// Empty if it is the only one.
  std::string Name;
  ProgramOptions Opts;
  /// Runs on any thread.
  std::function<llvm::Expected<std::unique_ptr<Program>>(ProgramOptions)> Make;
};

/// \p Builds is the most for each program, with stock's and the last.
llvm::Expected<TuningResult> tuneByCounts(const TuningRun &Run,
                                          llvm::ArrayRef<CountedInput> Programs,
                                          unsigned Builds);

/// Tuning::load, with the file's name in the error.
llvm::Expected<Tuning> readTuning(llvm::StringRef Path);

/// How many functions gain, and which gain most.
void printGains(const Tuning &T);

} // namespace passport::tool

#endif // PASSPORT_TUNE_TUNER_H
