// Lends the new manager's machine analysis results to a legacy pass.
//
// A legacy pass reaches an analysis by casting a Pass * to the wrapper's type
// and calling an inline getter; it makes no virtual call. A pointer placed so
// that the getter lands on the new manager's result therefore lends it without
// moving it, which keeps the pointers between results valid. Such a pointer is
// no Pass: only the borrower may see it, and only for one call.

#ifndef PASSPORT_COMPAT_ANALYSISLOAN_H
#define PASSPORT_COMPAT_ANALYSISLOAN_H

#include "llvm/CodeGen/MachineFunctionAnalysisManager.h"
#include "llvm/Pass.h"

namespace llvm {
class MachineDominatorTree;
class MachinePostDominatorTree;
} // namespace llvm

namespace passport::compat {

/// A wrapper that keeps its result in an optional reads the flag behind it, if
/// the C++ library has assertions. So the manager must hold the same.
template <typename T> struct ResultWithFlag {
  bool invalidate(llvm::MachineFunction &MF, const llvm::PreservedAnalyses &PA,
                  llvm::MachineFunctionAnalysisManager::Invalidator &Others) {
    return !Value || Value->invalidate(MF, PA, Others);
  }
  std::optional<T> Value;
};

/// What the manager must hold in order to lend a T.
template <typename T>
using Lendable =
    std::conditional_t<llvm::is_one_of<T, llvm::MachineDominatorTree,
                                       llvm::MachinePostDominatorTree>::value,
                       ResultWithFlag<T>, T>;

struct LendableAnalysis {
  llvm::AnalysisID LegacyID;
  llvm::AnalysisKey *(*Key)();
  llvm::StringRef (*ClassName)();
  void *(*GetResult)(llvm::MachineFunction &,
                     llvm::MachineFunctionAnalysisManager &);
  /// The manager must hold the result.
  void (*Clear)(llvm::MachineFunction &,
                llvm::MachineFunctionAnalysisManager &);
  /// Given any real \p Wrapper, the pointer that stands for one that holds
  /// \p Result. The variable \p Result must outlive the loan.
  llvm::Pass *(*Lend)(llvm::Pass &Wrapper, void *&Result);
};

/// In the order of passport/detail/Analyses.def.
llvm::ArrayRef<LendableAnalysis> getLendableAnalyses();

/// Checks where the standard library keeps what an optional or a unique_ptr
/// holds. Where the wrappers keep theirs is checked by the compiler.
llvm::Error checkLoans();

} // namespace passport::compat

#endif // PASSPORT_COMPAT_ANALYSISLOAN_H
