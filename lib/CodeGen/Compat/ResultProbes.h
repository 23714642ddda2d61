// Experiments on an analysis manager's results, for the checker. UnitT is
// Function or MachineFunction.

#ifndef PASSPORT_COMPAT_RESULTPROBES_H
#define PASSPORT_COMPAT_RESULTPROBES_H

#include "llvm/CodeGen/MachinePassManager.h"

namespace passport::compat {

/// What that result's own invalidate() says to \p PA, if nothing that it
/// depends on is lost. It stays in \p AM.
bool expiresByItself(llvm::MachineFunctionAnalysisManager &AM,
                     llvm::MachineFunction &MF, llvm::AnalysisKey *Key,
                     const llvm::PreservedAnalyses &PA);

/// While this lives, getCachedResult finds none of the hidden results, and
/// getResult gives the very same ones back.
template <typename UnitT> class HiddenResults {
public:
  /// \p OnRequest is told when getResult brings one back.
  HiddenResults(llvm::AnalysisManager<UnitT> &AM, UnitT &Unit,
                std::function<void(llvm::AnalysisKey *)> OnRequest);
  HiddenResults(const HiddenResults &) = delete;
  HiddenResults &operator=(const HiddenResults &) = delete;
  ~HiddenResults();

  /// The manager must hold it.
  void hide(llvm::AnalysisKey *Key);
  bool isHidden(llvm::AnalysisKey *Key) const;

private:
  struct Keeper;

  llvm::AnalysisManager<UnitT> &AM;
  UnitT &Unit;
  std::function<void(llvm::AnalysisKey *)> OnRequest;
  /// The manager owns them, in the places of the real analyses.
  llvm::SmallVector<Keeper *> Keepers;
};

} // namespace passport::compat

#endif // PASSPORT_COMPAT_RESULTPROBES_H
