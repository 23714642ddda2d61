// Watches which analyses a twin asks for, and how. It changes no result, so a
// right twin gives the code that it always gives.

#ifndef PASSPORT_CHECK_REQUESTCHECKS_H
#define PASSPORT_CHECK_REQUESTCHECKS_H

#include "Check/Findings.h"
#include "NewPM/FunctionSteps.h"

namespace passport {

/// The shared analyses that \p P requires, directly or not; with \p Lazily,
/// also those that it has computed on demand.
shared::Set findRequired(const llvm::Pass &P, bool Lazily);

class RequestChecks {
public:
  /// With \p Hides, each twin finds in the cache nothing that its legacy pass
  /// requires, and must ask for it.
  RequestChecks(RunState &State, const Schedule &Steps, Findings &Out,
                bool Hides);

  /// UnitT is Function or MachineFunction.
  template <typename UnitT>
  StepPass<UnitT> watch(const Step &Planned, llvm::Pass &Legacy,
                        StepPass<UnitT> Twin);

  /// For each run of a twin: fingerprints before and after, and what it never
  /// asked for. `passport check` compares those of two compilations.
  llvm::json::Array Runs;

private:
  template <typename UnitT> class Watched;

  RunState &State;
  const Schedule &Steps;
  Findings &Out;
  bool Hides;
  /// The classes of the analyses that the running twin has itself had computed.
  llvm::SmallVector<llvm::StringRef> Computed;
  unsigned Depth = 0;
};

} // namespace passport

#endif // PASSPORT_CHECK_REQUESTCHECKS_H
