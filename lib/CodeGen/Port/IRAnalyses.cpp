// Declarations of what LLVM knows of the IR, the module and the target.

#include "Port/IRAnalyses.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/BlockFrequencyInfo.h"
#include "llvm/Analysis/BranchProbabilityInfo.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/Analysis/ProfileSummaryInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/CodeGen/MachineModuleInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;
using namespace passport;

using NewGetter = void *(*)(Function &, FunctionAnalysisManager &);

template <typename AnalysisT>
static void *getForFunction(Function &F, FunctionAnalysisManager &AM) {
  return &AM.getResult<AnalysisT>(F);
}

/// The pipeline computes these first, and nothing invalidates them.
template <typename AnalysisT>
static auto &getForModule(Function &F, FunctionAnalysisManager &AM) {
  return *AM.getResult<ModuleAnalysisManagerFunctionProxy>(F)
              .getCachedResult<AnalysisT>(*F.getParent());
}

static void *getProfile(Function &F, FunctionAnalysisManager &AM) {
  return &getForModule<ProfileSummaryAnalysis>(F, AM);
}

static void *getMachineModule(Function &F, FunctionAnalysisManager &AM) {
  return &getForModule<MachineModuleAnalysis>(F, AM).getMMI();
}

static void *getTarget(Function &F, FunctionAnalysisManager &AM) {
  return const_cast<TargetMachine *>(
      &getForModule<MachineModuleAnalysis>(F, AM).getMMI().getTarget());
}

template <NewGetter FromNew>
static IRDeclaration declare(StringRef Name, char &LegacyID, AnalysisKey *Key,
                             void *(*FromLegacy)(Pass &, Function *)) {
  IRDeclaration D;
  D.Is = IRDeclaration::Kind::IRAnalysis;
  D.Name = Name;
  D.LegacyID = &LegacyID;
  D.FunctionKey = Key;
  D.FromLegacy = FromLegacy;
  D.FromNew = FromNew;
  D.FromManager = [](MachineFunction &MF, MachineFunctionAnalysisManager &AM) {
    return FromNew(MF.getFunction(), getIRManager(MF, AM));
  };
  return D;
}

namespace passport::detail {

#define DECLARE(RESULT, WRAPPER, GETTER, KEY, FROM_NEW)                        \
  template <> const Declaration &declarationOf<RESULT>() {                     \
    static const IRDeclaration Declared = declare<FROM_NEW>(                   \
        #RESULT, WRAPPER::ID, KEY, [](Pass &P, [[maybe_unused]] Function *F) { \
          const void *Result = &static_cast<WRAPPER &>(P).GETTER;              \
          return const_cast<void *>(Result);                                   \
        });                                                                    \
    return Declared;                                                           \
  }
#define OF_FUNCTION(RESULT, NEW, WRAPPER, GETTER)                              \
  DECLARE(RESULT, WRAPPER, GETTER, NEW::ID(), getForFunction<NEW>)

OF_FUNCTION(AAResults, AAManager, AAResultsWrapperPass, getAAResults())
OF_FUNCTION(AssumptionCache, AssumptionAnalysis, AssumptionCacheTracker,
            getAssumptionCache(*F))
OF_FUNCTION(BlockFrequencyInfo, BlockFrequencyAnalysis,
            BlockFrequencyInfoWrapperPass, getBFI())
OF_FUNCTION(BranchProbabilityInfo, BranchProbabilityAnalysis,
            BranchProbabilityInfoWrapperPass, getBPI())
OF_FUNCTION(DominatorTree, DominatorTreeAnalysis, DominatorTreeWrapperPass,
            getDomTree())
OF_FUNCTION(LoopInfo, LoopAnalysis, LoopInfoWrapperPass, getLoopInfo())
OF_FUNCTION(OptimizationRemarkEmitter, OptimizationRemarkEmitterAnalysis,
            OptimizationRemarkEmitterWrapperPass, getORE())
OF_FUNCTION(PostDominatorTree, PostDominatorTreeAnalysis,
            PostDominatorTreeWrapperPass, getPostDomTree())
OF_FUNCTION(ScalarEvolution, ScalarEvolutionAnalysis,
            ScalarEvolutionWrapperPass, getSE())
OF_FUNCTION(TargetLibraryInfo, TargetLibraryAnalysis,
            TargetLibraryInfoWrapperPass, getTLI(*F))
OF_FUNCTION(TargetTransformInfo, TargetIRAnalysis,
            TargetTransformInfoWrapperPass, getTTI(*F))

DECLARE(ProfileSummaryInfo, ProfileSummaryInfoWrapperPass, getPSI(), nullptr,
        getProfile)
DECLARE(MachineModuleInfo, MachineModuleInfoWrapperPass, getMMI(), nullptr,
        getMachineModule)
DECLARE(TargetMachine, MachineModuleInfoWrapperPass, getMMI().getTarget(),
        nullptr, getTarget)

} // namespace passport::detail
