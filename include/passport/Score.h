// The score is LLVM's RegAllocScore: loads, stores, copies and
// rematerialisations, weighted by kind and by block frequency. Lower is better.
// It is a proxy for what allocation costs, and no measure of run time.

#ifndef PASSPORT_SCORE_H
#define PASSPORT_SCORE_H

#include "passport/detail/Export.h"

namespace llvm {
class MachineBlockFrequencyInfo;
class MachineFunction;
} // namespace llvm

namespace passport {

struct Score {
  double Value = 0;
  /// Instructions that write or read a spill slot, whatever their frequency.
  /// The prologue and epilogue are left out.
  unsigned Spills = 0, Reloads = 0;
};

/// Scores \p MF as it stands. It computes block frequencies of its own: asking
/// a pass manager would change which analyses later passes find, and so their
/// code.
PASSPORT_API Score computeScore(llvm::MachineFunction &MF);
PASSPORT_API Score
computeScore(const llvm::MachineFunction &MF,
             const llvm::MachineBlockFrequencyInfo &Frequencies);

} // namespace passport

#endif // PASSPORT_SCORE_H
