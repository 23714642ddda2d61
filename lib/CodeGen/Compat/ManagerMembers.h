// The three tables of an analysis manager. For Compat's own use.

#ifndef PASSPORT_COMPAT_MANAGERMEMBERS_H
#define PASSPORT_COMPAT_MANAGERMEMBERS_H

#include "Compat/PrivateMember.h"
#include "llvm/CodeGen/MachinePassManager.h"

namespace passport::compat {

PASSPORT_EXPOSE(IRAnalyses, llvm::FunctionAnalysisManager::AnalysisPasses);
PASSPORT_EXPOSE(IRLists, llvm::FunctionAnalysisManager::AnalysisResultLists);
PASSPORT_EXPOSE(IRResults, llvm::FunctionAnalysisManager::AnalysisResults);
PASSPORT_EXPOSE(MFAnalyses,
                llvm::MachineFunctionAnalysisManager::AnalysisPasses);
PASSPORT_EXPOSE(MFLists,
                llvm::MachineFunctionAnalysisManager::AnalysisResultLists);
PASSPORT_EXPOSE(MFResults,
                llvm::MachineFunctionAnalysisManager::AnalysisResults);

template <typename IRTag, typename MFTag, typename ManagerT>
auto &tableOf(ManagerT &AM) {
  if constexpr (std::is_same_v<std::remove_const_t<ManagerT>,
                               llvm::FunctionAnalysisManager>)
    return AM.*memberOf(IRTag());
  else
    return AM.*memberOf(MFTag());
}

/// By key: what computes each analysis.
template <typename ManagerT> auto &analysesOf(ManagerT &AM) {
  return tableOf<IRAnalyses, MFAnalyses>(AM);
}
/// By unit: the list that owns its results.
template <typename ManagerT> auto &listsOf(ManagerT &AM) {
  return tableOf<IRLists, MFLists>(AM);
}
/// By key and unit: where a result is in that list.
template <typename ManagerT> auto &resultsOf(ManagerT &AM) {
  return tableOf<IRResults, MFResults>(AM);
}

} // namespace passport::compat

#endif // PASSPORT_COMPAT_MANAGERMEMBERS_H
