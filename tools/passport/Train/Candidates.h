// The policies that tuning tries. Each is chosen for what it adds to those
// before it, so any first few of them make a good set.

#ifndef PASSPORT_TRAIN_CANDIDATES_H
#define PASSPORT_TRAIN_CANDIDATES_H

#include "Train/Batches.h"
#include "Train/PolicySearch.h"

namespace passport {

/// Breeds a pool of policies from \p Best, tries it on \p Batches, and returns
/// a model of the most useful, after LLVM's heuristic.
llvm::Expected<Model> trainCandidates(llvm::ArrayRef<Batch> Batches,
                                      const Setting &Best, uint64_t Seed,
                                      const Workbench &Bench);

} // namespace passport

#endif // PASSPORT_TRAIN_CANDIDATES_H
