// Declarations of LLVM's machine analyses, for a declared pass's `run`.

#include "Compat/MachineAnalyses.h"
#include "passport/detail/Declaration.h"
#include "llvm/CodeGen/MachineBranchProbabilityInfo.h"
#include "llvm/CodeGen/MachineOptimizationRemarkEmitter.h"
#include "llvm/CodeGen/RegAllocPriorityAdvisor.h"

using namespace llvm;

namespace passport::detail {

template <typename AnalysisT>
static Declaration
declareLLVMAnalysis(StringRef Name, char &LegacyID,
                    void *(*FromWrapper)(Pass &, MachineFunction &)) {
  Declaration D;
  D.Is = Declaration::Kind::LLVMAnalysis;
  D.Name = Name;
  D.LegacyID = &LegacyID;
  D.FromWrapper = FromWrapper;
  D.Key = AnalysisT::ID();
  D.FromManager = [](MachineFunction &MF, MFAnalyses &AM) -> void * {
    return &AM.getResult<AnalysisT>(MF);
  };
  return D;
}

#define DECLARE(RESULT, NEW, WRAPPER, GETTER)                                  \
  template <> const Declaration &declarationOf<RESULT>() {                     \
    static const Declaration Declared = declareLLVMAnalysis<NEW>(              \
        #RESULT, WRAPPER::ID, [](Pass &P, MachineFunction &) -> void * {       \
          return &static_cast<WRAPPER &>(P).GETTER();                          \
        });                                                                    \
    return Declared;                                                           \
  }
#define ANALYSIS(RESULT, NEW, WRAPPER, GETTER, MEMBER)                         \
  DECLARE(RESULT, NEW, WRAPPER, GETTER)
#include "passport/detail/Analyses.def"

DECLARE(MachineBranchProbabilityInfo, MachineBranchProbabilityAnalysis,
        MachineBranchProbabilityInfoWrapperPass, getMBPI)
DECLARE(MachineOptimizationRemarkEmitter,
        MachineOptimizationRemarkEmitterAnalysis,
        MachineOptimizationRemarkEmitterPass, getORE)

// Declared here so that every plugin means the same two providers.
template <>
const Declaration &declarationOf<RegAllocEvictionAdvisorProvider>() {
  static const Declaration Declared =
      declareProvider<RegAllocEvictionAdvisorProvider>();
  return Declared;
}

template <>
const Declaration &declarationOf<RegAllocPriorityAdvisorProvider>() {
  static const Declaration Declared =
      declareProvider<RegAllocPriorityAdvisorProvider>();
  return Declared;
}

} // namespace passport::detail
