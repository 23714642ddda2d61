// Checks of the analyses themselves: when their results go, and what they point
// to.

#ifndef PASSPORT_CHECK_RESULTCHECKS_H
#define PASSPORT_CHECK_RESULTCHECKS_H

#include "Check/Findings.h"
#include "llvm/ADT/DenseSet.h"

namespace passport {

class ResultChecks {
public:
  ResultChecks(RunState &State, Findings &Out);

  /// The analyses that plugins brought.
  const std::vector<const detail::Declaration *> Analyses;

  /// Call as soon as a twin has returned, as what it asked for may then be
  /// dropped.
  void afterTwin(llvm::MachineFunction &MF);
  /// Call once the manager has dropped what a pass did not preserve.
  void afterInvalidation(llvm::MachineFunction &MF);

private:
  struct Pointer {
    const detail::Declaration *From;
    llvm::AnalysisKey *To;
    llvm::StringRef ToName;
  };

  void findPointers(llvm::MachineFunction &MF);
  void checkExpiry(llvm::MachineFunction &MF, llvm::AnalysisKey *Key,
                   llvm::StringRef Name);

  RunState &State;
  Findings &Out;
  std::vector<Pointer> Pointers;
  llvm::DenseSet<llvm::AnalysisKey *> Tried;
};

} // namespace passport

#endif // PASSPORT_CHECK_RESULTCHECKS_H
