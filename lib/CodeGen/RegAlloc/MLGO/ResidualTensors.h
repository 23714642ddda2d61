// A residual model's features, as further tensors of a training log.

#ifndef PASSPORT_REGALLOC_MLGO_RESIDUALTENSORS_H
#define PASSPORT_REGALLOC_MLGO_RESIDUALTENSORS_H

#include "RegAlloc/RangeFeatures.h"

namespace llvm {
class MachineFunction;
} // namespace llvm

namespace passport {

class ResidualTensors {
public:
  static std::vector<llvm::TensorSpec> listSpecs(const TensorFormat &Format);

  /// Each round of allocation calls this. A model chooses at the first.
  void beginFunction(const llvm::MachineFunction &MF,
                     const llvm::LiveIntervals &LIS);
  /// There is a range or null for each column, and the candidate is the last.
  void setRanges(llvm::ArrayRef<const llvm::LiveInterval *> Columns,
                 const RangeMeter &Meter);

  llvm::StringRef getBytes() const {
    return {reinterpret_cast<const char *>(Values.data()),
            Values.size() * sizeof(float)};
  }

private:
  std::optional<unsigned> FunctionNumber;
  std::vector<float> OfFunction, Values;
};

} // namespace passport

#endif // PASSPORT_REGALLOC_MLGO_RESIDUALTENSORS_H
