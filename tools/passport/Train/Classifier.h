// Fits the network that chooses a policy for each function. Every policy has
// been tried on every function, so the expected loss of a choice is known
// exactly, and has a gradient. Where the features do not tell a gain from a
// loss, the least risky policy wins, which may be LLVM's heuristic.

#ifndef PASSPORT_TRAIN_CLASSIFIER_H
#define PASSPORT_TRAIN_CLASSIFIER_H

#include "passport/Model.h"

namespace passport {

struct Example {
  std::vector<double> Features;
  /// One for each policy.
  std::vector<double> Losses;
};

/// \p Caution is the penalty on the squares of the weights.
llvm::Expected<Network> fitClassifier(llvm::ArrayRef<Example> Examples,
                                      double Caution, uint64_t Seed);

} // namespace passport

#endif // PASSPORT_TRAIN_CLASSIFIER_H
