// What a residual model knows of a function when it chooses a policy: what it
// stands to gain or lose by callee-saved registers, and how crowded it is.
// docs/formats.md defines each feature.

#ifndef PASSPORT_REGALLOC_FUNCTIONFEATURES_H
#define PASSPORT_REGALLOC_FUNCTIONFEATURES_H

#include "Model/Inputs.h"

namespace llvm {
class LiveIntervals;
class MachineBlockFrequencyInfo;
class MachineFunction;
} // namespace llvm

namespace passport {

/// In the order of getFunctionFeatureNames(). Debug information changes none.
std::vector<float>
measureFunction(const llvm::MachineFunction &MF, const llvm::LiveIntervals &LIS,
                const llvm::MachineBlockFrequencyInfo &Frequencies);

} // namespace passport

#endif // PASSPORT_REGALLOC_FUNCTIONFEATURES_H
