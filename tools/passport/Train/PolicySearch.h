// The search for one good policy, by response surfaces. Allocation is chaotic,
// so the difference that a weight makes is far below the noise of one trial.
// But each batch can try other changes, to many weights at once. A regression
// over all of them then measures every weight with all the functions.

#ifndef PASSPORT_TRAIN_POLICYSEARCH_H
#define PASSPORT_TRAIN_POLICYSEARCH_H

#include "passport/Model.h"
#include <random>

namespace passport {

/// A policy: the weights of linear networks, and the cost of a callee-saved
/// register. Each is in steps of a size that makes a measurable difference.
using Setting = std::vector<double>;

/// A change to a setting, and the mean change in loss of some functions.
struct Probe {
  Setting Change;
  double Loss = 0;
  size_t Functions = 0;
};

Setting getFirstSetting();

/// Moves a few coordinates by one step.
Setting drawChange(std::mt19937_64 &Random);

/// A policy that is far enough from \p Parent to allocate differently.
Setting mutate(const Setting &Parent, std::mt19937_64 &Random);

Setting applyChange(Setting From, const Setting &Change);

/// The lowest point near \p From of a quadratic that is fitted to \p Probes.
/// No coordinate moves by more than \p Reach.
llvm::Expected<Setting> improve(const Setting &From,
                                llvm::ArrayRef<Probe> Probes, double Reach);

/// LLVM's heuristic, and then \p Best with some levers off or at other costs.
std::vector<Setting> makeVariants(const Setting &Best);

/// A model for any target, with these policies and no choice.
Model makeModel(llvm::ArrayRef<Setting> Policies);

} // namespace passport

#endif // PASSPORT_TRAIN_POLICYSEARCH_H
