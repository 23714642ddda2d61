// What a built plugin and the library share: a Declaration's layout, and the
// functions that the library exports for it. A change here raises PASSPORT_ABI.
// Nothing here is for direct use; see MachinePass.h.

#ifndef PASSPORT_DETAIL_PLUGINABI_H
#define PASSPORT_DETAIL_PLUGINABI_H

#include "passport/Provider.h"
#include "passport/detail/Export.h"
#include "llvm/CodeGen/MachineCycleAnalysis.h"
#include "llvm/CodeGen/MachineFunctionPass.h"

namespace llvm {
class AAResults;
class AssumptionCache;
class BlockFrequencyInfo;
class BranchProbabilityInfo;
class DominatorTree;
class EdgeBundles;
class LiveDebugVariables;
class LiveIntervals;
class LiveRegMatrix;
class LiveStacks;
class LiveVariables;
class LoopInfo;
class MachineBlockFrequencyInfo;
class MachineBranchProbabilityInfo;
class MachineDominatorTree;
class MachineLoopInfo;
class MachineModuleInfo;
class MachineOptimizationRemarkEmitter;
class MachinePostDominatorTree;
class MachineTraceMetrics;
class OptimizationRemarkEmitter;
class PostDominatorTree;
class ProfileSummaryInfo;
class ReachingDefInfo;
class RegAllocEvictionAdvisorProvider;
class RegAllocPriorityAdvisorProvider;
class ScalarEvolution;
class SlotIndexes;
class SpillPlacement;
class TargetLibraryInfo;
class TargetMachine;
class TargetTransformInfo;
class VirtRegMap;
} // namespace llvm

namespace passport {

/// A list of analysis results. It may hold llvm::CFGAnalyses and AllAnalyses.
template <typename... ResultTs> struct Analyses {};
struct AllAnalyses;

namespace detail {

using MFAnalyses = llvm::MachineFunctionAnalysisManager;
using SlotPtr = std::shared_ptr<AnyProviderSlot>;

/// One pointer for each parameter after the first.
using Arguments = llvm::ArrayRef<void *>;

/// All that a declared pass does. One of the three ways to run it is set.
struct PassBody {
  llvm::unique_function<bool(llvm::MachineFunction &, Arguments)> OnCode;
  llvm::unique_function<bool(llvm::Function &, Arguments)> OnFunction;
  llvm::unique_function<bool(llvm::Module &, Arguments)> OnModule;
  llvm::unique_function<bool(llvm::Module &)> Initialize, Finalize;
  /// How many of its instances in the pipeline have been initialised.
  unsigned Started = 0;
};

enum class Unit { MachineFunction, Function, Module };

struct Declaration {
  enum class Kind {
    Pass,
    HandPorted,
    Analysis,
    Provider,
    LLVMAnalysis,
    /// One of LLVM's that is about the IR, the module or the target.
    IRAnalysis,
    /// A parameter that is a pointer to the one thing that this requires.
    IfAvailable,
  };

  Kind Is = Kind::Pass;
  llvm::StringRef Name;
  char *LegacyID = nullptr;
  /// Null for a pass, and for an analysis that no machine pass can invalidate.
  llvm::AnalysisKey *Key = nullptr;

  std::vector<const Declaration *> Requires, Preserves;
  bool PreservesCFG = false;
  bool PreservesAll = false;
  bool Mandatory = false;
  llvm::MachineFunctionProperties Needs, Sets, Clears;

  llvm::Pass *(*MakeLegacy)() = nullptr;
  llvm::ImmutablePass *(*MakeWrapper)(const SlotPtr &) = nullptr;
  void (*Register)(MFAnalyses &, const SlotPtr &) = nullptr;
  std::shared_ptr<void> (*Compute)(llvm::MachineFunction &,
                                   Arguments) = nullptr;
  void *(*FromWrapper)(llvm::Pass &, llvm::MachineFunction &) = nullptr;
  void *(*FromManager)(llvm::MachineFunction &, MFAnalyses &) = nullptr;
  void (*AddTwin)(llvm::MachineFunctionPassManager &) = nullptr;

  // For `passport check`:
  /// Whether the cached result equals a fresh one. Null if they cannot be
  /// compared.
  bool (*IsCurrent)(llvm::MachineFunction &, MFAnalyses &) = nullptr;
  /// The size of a hand-made analysis's result.
  size_t ResultSize = 0;

  Unit On = Unit::MachineFunction;
  void (*AddFunctionTwin)(llvm::FunctionPassManager &) = nullptr;
  void (*AddModuleTwin)(llvm::ModulePassManager &) = nullptr;
  void *(*ProviderFor)(llvm::Pass &Wrapper, llvm::Module &) = nullptr;
  /// Whether a hand-made twin's result has AllAnalysesOn<MachineFunction> cover
  /// this key. Each library has its own copy of that set's key, so only the
  /// twin's can tell.
  bool (*KeepsWholeSet)(const llvm::PreservedAnalyses &,
                        llvm::AnalysisKey *) = nullptr;

  bool hasHandMadeTwin() const {
    return AddTwin || AddFunctionTwin || AddModuleTwin;
  }
};

/// The new-PM result of a declared analysis.
struct PASSPORT_API DeclaredResult {
  const Declaration *Of;
  std::shared_ptr<void> Value;

  DeclaredResult(const Declaration &Of, llvm::MachineFunction &, MFAnalyses &);
  bool invalidate(llvm::MachineFunction &, const llvm::PreservedAnalyses &,
                  MFAnalyses::Invalidator &);
};

PASSPORT_API llvm::Pass *makeLegacyPass(const Declaration &D);
PASSPORT_API void *getLegacyResult(llvm::Pass &Wrapper,
                                   llvm::MachineFunction &);

/// The declaration of anything that `run` can take.
template <typename T> const Declaration &declarationOf();

#define PASSPORT_DECLARED(TYPE)                                                \
  template <> PASSPORT_API const Declaration &declarationOf<llvm::TYPE>();
#define ANALYSIS(RESULT, ...) PASSPORT_DECLARED(RESULT)
#include "passport/detail/Analyses.def"
PASSPORT_DECLARED(AAResults)
PASSPORT_DECLARED(AssumptionCache)
PASSPORT_DECLARED(BlockFrequencyInfo)
PASSPORT_DECLARED(BranchProbabilityInfo)
PASSPORT_DECLARED(DominatorTree)
PASSPORT_DECLARED(LoopInfo)
PASSPORT_DECLARED(OptimizationRemarkEmitter)
PASSPORT_DECLARED(PostDominatorTree)
PASSPORT_DECLARED(ScalarEvolution)
PASSPORT_DECLARED(TargetLibraryInfo)
PASSPORT_DECLARED(TargetTransformInfo)
PASSPORT_DECLARED(MachineModuleInfo)
PASSPORT_DECLARED(ProfileSummaryInfo)
PASSPORT_DECLARED(TargetMachine)
PASSPORT_DECLARED(MachineBranchProbabilityInfo)
PASSPORT_DECLARED(MachineOptimizationRemarkEmitter)
PASSPORT_DECLARED(RegAllocEvictionAdvisorProvider)
PASSPORT_DECLARED(RegAllocPriorityAdvisorProvider)
#undef PASSPORT_DECLARED

} // namespace detail
} // namespace passport

#endif // PASSPORT_DETAIL_PLUGINABI_H
