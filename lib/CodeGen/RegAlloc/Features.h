// The inputs of a residual model.

#ifndef PASSPORT_REGALLOC_FEATURES_H
#define PASSPORT_REGALLOC_FEATURES_H

#include "passport/Model.h"

namespace llvm {
class LiveInterval;
class LiveIntervals;
class RegisterClassInfo;
class VirtRegMap;
} // namespace llvm

namespace passport {

llvm::Expected<Feature> findFeature(llvm::StringRef Name);

/// A logarithm that is exact at powers of two and linear between them. It calls
/// nothing that could round differently on another machine.
float roughLog2(float X);

/// Runs a network on the live ranges of one function.
class RangeJudge {
public:
  RangeJudge(const Network &Net, llvm::LiveIntervals &LIS,
             const llvm::VirtRegMap &VRM,
             const llvm::RegisterClassInfo &Classes)
      : Net(Net), LIS(LIS), VRM(VRM), Classes(Classes) {}

  /// The candidate is the range that is being allocated.
  float getFactor(const llvm::LiveInterval &Range, bool IsCandidate) const;

private:
  float measure(Feature F, const llvm::LiveInterval &Range,
                bool IsCandidate) const;

  const Network &Net;
  llvm::LiveIntervals &LIS;
  const llvm::VirtRegMap &VRM;
  const llvm::RegisterClassInfo &Classes;
};

} // namespace passport

#endif // PASSPORT_REGALLOC_FEATURES_H
