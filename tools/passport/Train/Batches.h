// Throughput decides how good a model gets. So a corpus is compiled whole only
// once, to find the functions that leave the allocator a decision. Those are
// cut out, a few to a module, and only these batches are compiled again.

#ifndef PASSPORT_TRAIN_BATCHES_H
#define PASSPORT_TRAIN_BATCHES_H

#include "Corpus/Corpus.h"
#include "Process/Checkpoint.h"
#include "passport/Model.h"

namespace passport {

/// What compiles, where its results are kept, and how much runs at once.
struct Workbench {
  /// The folder of LLVM's tools, and Passport's plugin.
  std::string Tools, Plugin;
  Checkpoint Store;
  unsigned Jobs = 0;
};

/// A function, as LLVM's heuristic allocates it.
using Sample = TrialRecord;

struct Batch {
  /// It names the bitcode in the checkpoint.
  std::string Key;
  std::string Module, Project, Architecture;
  std::vector<std::string> LlcFlags;
  /// Either all of them spill, or none does.
  std::vector<Sample> Samples;

  bool spills() const { return Samples.front().Spills != 0; }
};

/// A function under one policy, over the same under LLVM's heuristic.
struct Ratios {
  double Score = 1;
  /// Instructions, as they stand and weighted by frequency.
  double Size = 1, Executed = 1;
};

/// By sample, and then by policy.
using Results = std::vector<std::vector<Ratios>>;

/// A function that is in several modules counts once, in the first. Of those
/// that only use callee-saved registers, about as many are taken as spill.
llvm::Expected<std::vector<Batch>> makeBatches(const Corpus &Modules,
                                               const Workbench &Bench);

/// Tries each policy of \p Policies on each function of \p B.
llvm::Expected<Results> evaluatePolicies(const Batch &B, const Model &Policies,
                                         const Workbench &Bench);

} // namespace passport

#endif // PASSPORT_TRAIN_BATCHES_H
