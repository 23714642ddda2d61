// Judges cached analysis results against the code as it now stands.

#ifndef PASSPORT_CHECK_STALENESS_H
#define PASSPORT_CHECK_STALENESS_H

#include "NewPM/SharedAnalyses.h"
#include "llvm/IR/PassManager.h"
#include "llvm/PassInfo.h"

namespace passport {

/// One of LLVM's analyses that can be judged.
template <typename UnitT> struct StaleTest {
  llvm::AnalysisKey *Key;
  llvm::AnalysisID LegacyID;
  /// Whether the result that the manager holds is wrong.
  bool (*IsStale)(UnitT &, llvm::AnalysisManager<UnitT> &);
  /// Has the manager hold a filled result, as a false claim shows only on one
  /// that is there to go stale. It does nothing where the code can have none.
  void (*Prepare)(UnitT &, llvm::AnalysisManager<UnitT> &);
  enum Sort {
    /// It follows from the control flow.
    OfCFG,
    OfCode,
    /// Computing it edits the code's flags, and passes act on finding it.
    OfLiveness,
    /// It records what earlier passes decided, so it cannot be prepared.
    OfDecisions,
  } Is;

  llvm::StringRef getName() const;
};

/// Each comes after those that it is computed from.
template <typename UnitT> llvm::ArrayRef<StaleTest<UnitT>> getStaleTests();
template <> llvm::ArrayRef<StaleTest<llvm::Function>> getStaleTests();
template <> llvm::ArrayRef<StaleTest<llvm::MachineFunction>> getStaleTests();

/// Whether \p PA preserves that result, by name or in a set.
template <typename UnitT>
bool claims(const llvm::PreservedAnalyses &PA, llvm::AnalysisKey *Key,
            llvm::AnalysisID LegacyID = nullptr) {
  auto Says = PA.getChecker(Key);
  const llvm::PassInfo *Info =
      LegacyID ? llvm::Pass::lookupPassInfo(LegacyID) : nullptr;
  return Says.preserved() ||
         Says.template preservedSet<llvm::AllAnalysesOn<UnitT>>() ||
         (Info && Info->isCFGOnlyPass() &&
          Says.template preservedSet<llvm::CFGAnalyses>());
}

// A module pass also answers for what it claims of each function's analyses.

/// Gives every function its analyses, calls \p Run, and tells \p ReportStale of
/// each that is claimed and wrong. What it computed is then dropped.
void checkFunctionClaims(
    llvm::Module &M, llvm::FunctionAnalysisManager &FAM,
    llvm::function_ref<const llvm::PreservedAnalyses &()> Run,
    llvm::function_ref<void(llvm::Function &, llvm::StringRef Analysis)>
        ReportStale);

} // namespace passport

#endif // PASSPORT_CHECK_STALENESS_H
