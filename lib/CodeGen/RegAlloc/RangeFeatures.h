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

/// Runs one policy's output of a network on the live ranges of one function.
class RangeJudge {
public:
  RangeJudge(const Network &Net, unsigned Policy, llvm::LiveIntervals &LIS,
             const llvm::VirtRegMap &VRM,
             const llvm::RegisterClassInfo &Classes)
      : Net(Net), Policy(Policy), LIS(LIS), VRM(VRM), Classes(Classes) {}

  /// The candidate is the range that is being allocated.
  float getFactor(const llvm::LiveInterval &Range, bool IsCandidate) const;

private:
  const Network &Net;
  unsigned Policy;
  llvm::LiveIntervals &LIS;
  const llvm::VirtRegMap &VRM;
  const llvm::RegisterClassInfo &Classes;
};

} // namespace passport

#endif // PASSPORT_REGALLOC_RANGEFEATURES_H
