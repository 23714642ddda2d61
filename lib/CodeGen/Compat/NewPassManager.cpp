#include "Compat/NewPassManager.h"
#include "Compat/LegacySchedule.h"
#include "Compat/ManagerMembers.h"
#include "Compat/PrivateMember.h"
#include "llvm/Analysis/RuntimeLibcallInfo.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/TargetTransformInfo.h"

using namespace llvm;

namespace passport::compat {

PASSPORT_EXPOSE(HostLibrary, TargetLibraryInfoWrapperPass::TLA);
PASSPORT_EXPOSE(HostCosts, TargetTransformInfoWrapperPass::TIRA);

unsigned countResults(const FunctionAnalysisManager &AM) {
  return resultsOf(AM).size();
}

unsigned countResults(const MachineFunctionAnalysisManager &AM) {
  return resultsOf(AM).size();
}

template <typename ListsT, typename UnitT>
static void visitList(const ListsT &Lists, UnitT &Unit, KeyVisitor Visit) {
  if (auto List = Lists.find(&Unit); List != Lists.end())
    for (const auto &[Key, Result] : List->second)
      Visit(Key);
}

void forEachResult(const FunctionAnalysisManager &AM, Function &F,
                   KeyVisitor Visit) {
  visitList(listsOf(AM), F, Visit);
}

void forEachResult(const MachineFunctionAnalysisManager &AM,
                   MachineFunction &MF, KeyVisitor Visit) {
  visitList(listsOf(AM), MF, Visit);
}

bool isRegistered(const MachineFunctionAnalysisManager &AM, AnalysisKey *Key) {
  return analysesOf(AM).contains(Key);
}

template <typename WrapperT, typename TagT, typename ManagerT>
static void copyAnalysis(PMTopLevelManager &From, ManagerT &AM) {
  if (auto *Wrapper = findImmutable<WrapperT>(From))
    AM.registerPass([&] { return Wrapper->*memberOf(TagT()); });
}

void copyHostAnalyses(PMTopLevelManager &From, const Module &M,
                      FunctionAnalysisManager &FAM,
                      ModuleAnalysisManager &MAM) {
  copyAnalysis<TargetLibraryInfoWrapperPass, HostLibrary>(From, FAM);
  copyAnalysis<TargetTransformInfoWrapperPass, HostCosts>(From, FAM);
  // This wrapper's own analysis is blank: the host gave it the result.
  if (auto *Runtime = findImmutable<RuntimeLibraryInfoWrapper>(From))
    MAM.registerPass([&] {
      return RuntimeLibraryAnalysis(
          RTLIB::RuntimeLibcallsInfo(Runtime->getRTLCI(M)));
    });
}

} // namespace passport::compat
