// Passes and analyses that were written for each manager by hand. Nothing says
// what they will ask for, so a missing registration must be caught as it
// happens, where LLVM would crash.

#ifndef PASSPORT_PORT_HANDPORTED_H
#define PASSPORT_PORT_HANDPORTED_H

#include "Compat/AnalysisTrap.h"
#include "Compat/MachineCodeLoan.h"
#include "Compat/NewPassManager.h"
#include "passport/MachinePass.h"

namespace passport {

/// Each analysis that a hand-made legacy pass requires must be one that the
/// legacy manager can make.
llvm::Error checkLegacyAnalyses(const Registry &R);

/// Runs hand-made twins, and stops one that asks for an unknown analysis.
class HandPortedRunner {
public:
  /// With \p IsUnaided, a twin finds machine code only where LLVM's own manager
  /// has it.
  HandPortedRunner(ErrorHandler OnError, llvm::MachineModuleInfo &MMI,
                   llvm::FunctionAnalysisManager &FAM, bool IsUnaided)
      : OnError(std::move(OnError)), Code(MMI, FAM, IsUnaided) {}

  /// Call once all analyses are registered. It covers each key that \p R's
  /// hand-made twins might ask for.
  void trapUnknownAnalyses(const Registry &R,
                           llvm::FunctionAnalysisManager &FAM,
                           llvm::MachineFunctionAnalysisManager &MFAM);

  /// The twin, skipped where the new manager's instrumentation would skip it. A
  /// legacy pass sees every function, so one twin serves all the pipelines that
  /// are made for that \p Instance. With none, it is a new one.
  template <typename UnitT>
  std::unique_ptr<compat::AnyPass<UnitT>> makeTwin(const detail::Declaration &D,
                                                   const llvm::Pass *Instance);

private:
  template <typename UnitT> class GatedTwin;

  ErrorHandler OnError;
  compat::MachineCodeLoan Code;
  compat::AnalysisTraps Traps;
  llvm::DenseMap<const llvm::Pass *, std::shared_ptr<void>> Twins;
};

} // namespace passport

#endif // PASSPORT_PORT_HANDPORTED_H
