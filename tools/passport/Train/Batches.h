// Throughput decides how good a model gets. So a corpus is compiled whole only
// once, to find the functions that leave the allocator a decision. Those are
// cut out, a few to a module, and only these batches are compiled again.

#ifndef PASSPORT_TRAIN_BATCHES_H
#define PASSPORT_TRAIN_BATCHES_H

#include "Corpus/Corpus.h"
#include "Judge/Checkpoint.h"
#include "Toolchain/CompileJob.h"
#include "passport/Model.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace passport {

/// What compiles, where its results are kept, and how much runs at once.
struct Workbench {
  Toolchain Tools;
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

/// A module to write, and the functions that it is to define.
struct Extract {
  std::string Path;
  std::vector<std::string> Functions;
};

/// Cuts functions out of the bitcode file \p Source, so that they compile as
/// they did there. It is not opened if nothing is wanted.
llvm::Error extractFunctions(llvm::StringRef Source,
                             llvm::ArrayRef<Extract> Wanted);

} // namespace passport

#endif // PASSPORT_TRAIN_BATCHES_H
