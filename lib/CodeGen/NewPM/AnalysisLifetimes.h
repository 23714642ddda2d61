#ifndef PASSPORT_NEWPM_ANALYSISLIFETIMES_H
#define PASSPORT_NEWPM_ANALYSISLIFETIMES_H

#include "NewPM/Idleness.h"

namespace passport {

/// What has to happen round one step for it to find, and leave, the analyses
/// that the legacy manager would have.
struct AnalysisLifetimes {
  struct Loan {
    unsigned Shared;
    llvm::Pass *Wrapper;
  };

  unsigned Index = 0;
  const Step *Planned = nullptr;
  llvm::Pass *Legacy = nullptr;
  /// The shared results that it can ask for, with their wrappers.
  llvm::SmallVector<Loan, 4> Loans;
  shared::Set Sees = 0;
  /// The shared results that outlive it, and those of them that are hidden: out
  /// of date, but still pointed to by others.
  shared::Set Keeps = 0, KeepsHidden = 0;
  /// Whether later legacy passes can find it.
  bool StaysVisible = false;
  /// Legacy passes that can no longer be found, and those to be released.
  llvm::SmallVector<llvm::Pass *, 2> Hides, Releases;
  IdleConditions Idle;

  /// Does the legacy side's part, once the step has run.
  void settleLegacy() const;
};

/// An entry for each step of the group at \p Group that is not skipped.
std::vector<AnalysisLifetimes> planLifetimes(const Schedule &S,
                                             llvm::ArrayRef<Placement> Placed,
                                             unsigned Group);

} // namespace passport

#endif // PASSPORT_NEWPM_ANALYSISLIFETIMES_H
