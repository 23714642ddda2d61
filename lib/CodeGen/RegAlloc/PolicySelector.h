// Decides which policy of a residual model a function is allocated under. The
// eviction and the priority provider share one, so that they agree.

#ifndef PASSPORT_REGALLOC_POLICYSELECTOR_H
#define PASSPORT_REGALLOC_POLICYSELECTOR_H

#include "passport/Model.h"
#include <memory>

namespace llvm {
class Function;
class LiveIntervals;
class MachineBlockFrequencyInfo;
class MachineFunction;
} // namespace llvm

namespace passport {

/// One policy of a model. With no model, it is LLVM's heuristic.
struct Policy {
  const Model *Of = nullptr;
  unsigned Index = 0;

  /// Null if this policy leaves that advice alone.
  const Network *get(std::optional<Network> Model::*Which) const {
    if (!Of)
      return nullptr;
    const std::optional<Network> &Net = Of->*Which;
    return Net && !Net->isZero(Index) ? &*Net : nullptr;
  }

  bool isStock() const { return !Of || Of->isNeutral(Index); }
  float getCalleeSavedCost() const {
    return Of ? Of->CalleeSavedCosts[Index] : 0;
  }
};

/// Selects by the model's own choice.
class PolicySelector {
public:
  /// \p Own may be null.
  explicit PolicySelector(std::shared_ptr<const Model> Own)
      : Own(std::move(Own)) {}
  virtual ~PolicySelector() = default;

  /// The first answer holds for every round of the function's allocation.
  /// Without \p Frequencies, it computes them.
  Policy select(const llvm::MachineFunction &MF, const llvm::LiveIntervals &LIS,
                const llvm::MachineBlockFrequencyInfo *Frequencies);
  /// False if it has no way to judge the function, and leaves it to the
  /// heuristic.
  virtual bool serves(const llvm::Function &) const { return true; }
  /// The last answer.
  Policy getSelected() const { return Selected; }

protected:
  virtual Policy decide(const llvm::MachineFunction &MF,
                        const llvm::LiveIntervals &LIS,
                        const llvm::MachineBlockFrequencyInfo &Frequencies);
  /// Whether the model may choose for a function with these features.
  virtual bool trustsModel(llvm::ArrayRef<float>) const { return true; }

  const std::shared_ptr<const Model> Own;

private:
  std::optional<unsigned> FunctionNumber;
  Policy Selected;
};

} // namespace passport

#endif // PASSPORT_REGALLOC_POLICYSELECTOR_H
