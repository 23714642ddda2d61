// Trains a residual model on the final score, in two stages. The first searches
// for one policy that is good for most functions that spill. The second tries
// variants of it on all functions with a decision, and fits a choice among
// them. docs/training.md has the method.

#ifndef PASSPORT_TRAIN_TRAINER_H
#define PASSPORT_TRAIN_TRAINER_H

#include "Train/Batches.h"
#include "Train/PolicySearch.h"
#include "absl/time/time.h"

namespace passport {

struct TrainingOptions {
  uint64_t Seed = 1;
  unsigned Rounds = 6;
  /// Changes to the policy that each batch tries in each round.
  unsigned Probes = 12;
  /// Projects that are only measured.
  std::vector<std::string> Validation;
};

/// How some functions fare, over LLVM's heuristic.
struct Standing {
  size_t Functions = 0;
  /// The geometric mean, and the share that are more than 5% worse.
  double Score = 1, Worse = 0;
};

/// A point of the learning curve, for the functions that spill.
struct Progress {
  /// The round of the search, from 0; or none, for the finished model.
  std::optional<unsigned> Round;
  Standing Training, Validation;
  absl::Duration Left;
};

struct Trained {
  Model Result;
  /// The one policy that the search found.
  Setting Best;
};

/// The same batches and options give the same model, with any number of jobs.
llvm::Expected<Trained>
train(llvm::ArrayRef<Batch> Batches, const TrainingOptions &Opts,
      const Workbench &Bench,
      llvm::function_ref<void(const Progress &)> Report);

// The policies that tuning tries. Each is chosen for what it adds to those
// before it, so any first few of them make a good set.

/// Breeds a pool of policies from \p Best, tries it on \p Batches, and returns
/// a model of the most useful, after LLVM's heuristic.
llvm::Expected<Model> trainCandidates(llvm::ArrayRef<Batch> Batches,
                                      const Setting &Best, uint64_t Seed,
                                      const Workbench &Bench);

} // namespace passport

#endif // PASSPORT_TRAIN_TRAINER_H
