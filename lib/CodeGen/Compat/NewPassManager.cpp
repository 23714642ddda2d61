#include "Compat/NewPassManager.h"
#include "Compat/LegacySchedule.h"
#include "Compat/PrivateMember.h"
#include "Support/Diagnostics.h"
#include "llvm/Analysis/RuntimeLibcallInfo.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/TargetTransformInfo.h"

using namespace llvm;

namespace passport::compat {

PASSPORT_EXPOSE(IRResults, FunctionAnalysisManager::AnalysisResults);
PASSPORT_EXPOSE(IRLists, FunctionAnalysisManager::AnalysisResultLists);
PASSPORT_EXPOSE(MFResults, MachineFunctionAnalysisManager::AnalysisResults);
PASSPORT_EXPOSE(MFLists, MachineFunctionAnalysisManager::AnalysisResultLists);
PASSPORT_EXPOSE(IRAnalyses, FunctionAnalysisManager::AnalysisPasses);
PASSPORT_EXPOSE(MFAnalyses, MachineFunctionAnalysisManager::AnalysisPasses);
PASSPORT_EXPOSE(HostLibrary, TargetLibraryInfoWrapperPass::TLA);
PASSPORT_EXPOSE(HostRuntime, RuntimeLibraryInfoWrapper::RTLA);
PASSPORT_EXPOSE(HostCosts, TargetTransformInfoWrapperPass::TIRA);

unsigned countResults(const FunctionAnalysisManager &AM) {
  return (AM.*memberOf(IRResults())).size();
}

unsigned countResults(const MachineFunctionAnalysisManager &AM) {
  return (AM.*memberOf(MFResults())).size();
}

template <typename ListsT, typename UnitT>
static void visitList(const ListsT &Lists, UnitT &Unit, KeyVisitor Visit) {
  if (auto List = Lists.find(&Unit); List != Lists.end())
    for (const auto &[Key, Result] : List->second)
      Visit(Key);
}

void forEachResult(const FunctionAnalysisManager &AM, Function &F,
                   KeyVisitor Visit) {
  visitList(AM.*memberOf(IRLists()), F, Visit);
}

void forEachResult(const MachineFunctionAnalysisManager &AM,
                   MachineFunction &MF, KeyVisitor Visit) {
  visitList(AM.*memberOf(MFLists()), MF, Visit);
}

template <typename UnitT, typename MapT>
static void addTrap(MapT &Analyses, AnalysisKey *Key,
                    const std::function<Error()> &Explain) {
  using Invalidator = typename AnalysisManager<UnitT>::Invalidator;
  struct Trap final : llvm::detail::AnalysisPassConcept<UnitT, Invalidator> {
    explicit Trap(std::function<Error()> Explain)
        : Explain(std::move(Explain)) {}
    std::unique_ptr<llvm::detail::AnalysisResultConcept<UnitT, Invalidator>>
    run(UnitT &, AnalysisManager<UnitT> &) override {
      exitOnError(Explain());
    }
    StringRef name() const override { return "unregistered"; }

    std::function<Error()> Explain;
  };
  Analyses.try_emplace(Key, std::make_unique<Trap>(Explain));
}

void registerTrap(FunctionAnalysisManager &FAM,
                  MachineFunctionAnalysisManager &MFAM, AnalysisKey *Key,
                  const std::function<Error()> &Explain) {
  addTrap<Function>(FAM.*memberOf(IRAnalyses()), Key, Explain);
  addTrap<MachineFunction>(MFAM.*memberOf(MFAnalyses()), Key, Explain);
}

template <typename WrapperT, typename TagT, typename ManagerT>
static void copyAnalysis(PMTopLevelManager &From, ManagerT &AM) {
  if (auto *Wrapper = findImmutable<WrapperT>(From))
    AM.registerPass([&] { return Wrapper->*memberOf(TagT()); });
}

void copyHostAnalyses(PMTopLevelManager &From, FunctionAnalysisManager &FAM,
                      ModuleAnalysisManager &MAM) {
  copyAnalysis<TargetLibraryInfoWrapperPass, HostLibrary>(From, FAM);
  copyAnalysis<TargetTransformInfoWrapperPass, HostCosts>(From, FAM);
  copyAnalysis<RuntimeLibraryInfoWrapper, HostRuntime>(From, MAM);
}

} // namespace passport::compat
