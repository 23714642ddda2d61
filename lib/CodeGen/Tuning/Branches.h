// Counts which way a function's branches go, and hands those counts back to the
// code generator as weights.
//
// Counting needs no runtime and writes no file. Each way out of a branch or a
// select calls an empty function of its own, its *marker*, and cachegrind
// counts what each function executes.

#ifndef PASSPORT_TUNING_BRANCHES_H
#define PASSPORT_TUNING_BRANCHES_H

#include "passport/Tuning.h"

namespace llvm {
class Function;
} // namespace llvm

namespace passport {

/// The flow of \p F as it is now, with a count of 0 for each way.
BranchCounts listBranches(const llvm::Function &F);

/// Whether the counts of one can stand for the other's.
bool haveOneFlow(const BranchCounts &A, const BranchCounts &B);

/// Namesakes with one flow share their markers. \p Symbol is the function's.
std::string getMarkerName(llvm::StringRef Symbol, uint64_t Flow, size_t Way);

bool isMarkerName(llvm::StringRef Symbol);

void addMarkers(llvm::Function &F);

/// Does nothing unless they fit. A branch that never ran keeps its weights.
void weighBranches(llvm::Function &F, const BranchCounts &Counted);

/// As in "branches=5d1c09a2e4f7b380:900,0,31".
std::string printBranches(const BranchCounts &Counted);
std::optional<BranchCounts> parseBranches(llvm::StringRef Word);

} // namespace passport

#endif // PASSPORT_TUNING_BRANCHES_H
