// What a residual model knows of a live range. docs/formats.md defines each
// feature, and a model file names those that it takes.

#ifndef PASSPORT_REGALLOC_RANGEFEATURES_H
#define PASSPORT_REGALLOC_RANGEFEATURES_H

#include "Model/Inputs.h"
#include "passport/Model.h"

namespace llvm {
class LiveInterval;
class LiveIntervals;
class MachineInstr;
class Register;
class RegisterClassInfo;
class TargetInstrInfo;
class VirtRegMap;
} // namespace llvm

namespace passport {

/// A logarithm that is exact at powers of two and linear between them. It calls
/// nothing that could round differently on another machine.
float roughLog2(float X);

/// The one instruction that gives an unsplit range its value, if it can be
/// repeated in place of a reload.
const llvm::MachineInstr *findConstant(llvm::Register Original,
                                       const llvm::LiveIntervals &LIS,
                                       const llvm::TargetInstrInfo &TII);

/// Measures the live ranges of one function.
struct RangeMeter {
  /// These features, by their positions. The candidate is the range that is
  /// being allocated.
  llvm::SmallVector<float, 16> measure(const llvm::LiveInterval &Range,
                                       bool IsCandidate,
                                       llvm::ArrayRef<unsigned> Features) const;

  llvm::LiveIntervals &LIS;
  const llvm::VirtRegMap &VRM;
  const llvm::RegisterClassInfo &Classes;
};

/// Runs one policy's output of a network on the live ranges of one function.
class RangeJudge {
public:
  RangeJudge(const Network &Net, unsigned Policy, llvm::LiveIntervals &LIS,
             const llvm::VirtRegMap &VRM,
             const llvm::RegisterClassInfo &Classes)
      : Net(Net), Policy(Policy), Meter{LIS, VRM, Classes} {}

  float getFactor(const llvm::LiveInterval &Range, bool IsCandidate) const {
    return Net.getFactor(Meter.measure(Range, IsCandidate, Net.Inputs), Policy);
  }

private:
  const Network &Net;
  unsigned Policy;
  RangeMeter Meter;
};

} // namespace passport

#endif // PASSPORT_REGALLOC_RANGEFEATURES_H
