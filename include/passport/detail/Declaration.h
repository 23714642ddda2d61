// Reads a pass, analysis or provider type into a Declaration: plain data from
// which the library makes the legacy wrapper and the new-PM twin. Nothing here
// is for direct use; see MachinePass.h.

#ifndef PASSPORT_DETAIL_DECLARATION_H
#define PASSPORT_DETAIL_DECLARATION_H

#include "passport/Provider.h"
#include "passport/detail/Export.h"
#include "llvm/CodeGen/MachineCycleAnalysis.h"
#include "llvm/CodeGen/MachineFunctionPass.h"
#include <cstring>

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
using PassBody =
    llvm::unique_function<bool(llvm::MachineFunction &, Arguments)>;

/// All that a declared pass does. One of the three ways to run it is set.
struct FullBody : PassBody {
  llvm::unique_function<bool(llvm::Function &, Arguments)> OnFunction;
  llvm::unique_function<bool(llvm::Module &, Arguments)> OnModule;
  llvm::unique_function<bool(llvm::Module &)> Initialize, Finalize;
  /// How many of its instances in the pipeline have been initialised.
  unsigned Started = 0;
};

enum class Unit { MachineFunction, Function, Module };

/// Plugins hold these, so fields and kinds are only ever added at the end.
struct Declaration {
  enum class Kind {
    /// Plugins built with the headers of Passport 0.1 have these two. Their
    /// fields end at ResultSize, and a body is a bare PassBody.
    Pass,
    HandPorted,
    Analysis,
    Provider,
    LLVMAnalysis,
    FullPass,
    FullHandPorted,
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

  bool isFull() const {
    return Is == Kind::FullPass || Is == Kind::FullHandPorted;
  }
  bool isHandPorted() const {
    return Is == Kind::HandPorted || Is == Kind::FullHandPorted;
  }
  bool hasHandMadeTwin() const {
    return AddTwin || (isFull() && (AddFunctionTwin || AddModuleTwin));
  }
  Unit getUnit() const { return isFull() ? On : Unit::MachineFunction; }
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

template <typename ParamT> struct Parameter;
template <typename T> struct Parameter<T &> {
  static const Declaration &declare() {
    return declarationOf<std::remove_const_t<T>>();
  }
  static T &get(void *Argument) { return *static_cast<T *>(Argument); }
};
template <typename T> struct Parameter<T *> {
  static const Declaration &declare() {
    static const Declaration Declared = [] {
      Declaration D;
      D.Is = Declaration::Kind::IfAvailable;
      D.Requires = {&Parameter<T &>::declare()};
      return D;
    }();
    return Declared;
  }
  static T *get(void *Argument) { return static_cast<T *>(Argument); }
};

template <typename UnitT> constexpr Unit unitOf() {
  if constexpr (std::is_same_v<UnitT, llvm::Function>)
    return Unit::Function;
  return std::is_same_v<UnitT, llvm::Module> ? Unit::Module
                                             : Unit::MachineFunction;
}

/// The parameters of `run` or `compute`: what it works on, and the rest.
template <typename UnitT, typename... Ts> struct Parameters {
  static constexpr Unit On = unitOf<std::remove_const_t<UnitT>>();

  static std::vector<const Declaration *> declarations() {
    return {&Parameter<Ts>::declare()...};
  }
  template <typename FnT> static auto apply(FnT &&Fn, Arguments Args) {
    return apply(Fn, Args, std::index_sequence_for<Ts...>());
  }
  template <typename FnT, size_t... Is>
  static auto apply(FnT &Fn, [[maybe_unused]] Arguments Args,
                    std::index_sequence<Is...>) {
    return Fn(Parameter<Ts>::get(Args[Is])...);
  }
};

template <typename... Ts>
using ReferencesOrPointers = std::enable_if_t<(
    (std::is_lvalue_reference_v<Ts> || std::is_pointer_v<Ts>) && ...)>;

template <typename ClassT, typename UnitT, typename... Ts,
          typename = ReferencesOrPointers<Ts...>>
Parameters<UnitT, Ts...> parametersOf(bool (ClassT::*)(UnitT &, Ts...));
template <typename ClassT, typename UnitT, typename... Ts,
          typename = ReferencesOrPointers<Ts...>>
Parameters<UnitT, Ts...> parametersOf(bool (ClassT::*)(UnitT &, Ts...) const);
template <typename ResultT, typename UnitT, typename... Ts>
Parameters<UnitT, Ts &...> parametersOf(ResultT (*)(UnitT &, Ts &...));

template <typename T> using RunOf = decltype(parametersOf(&T::run));
template <typename T> using ComputeOf = decltype(parametersOf(&T::compute));
template <typename T> using PreservesOf = typename T::Preserves;
template <typename T>
using EqualityOf = decltype(std::declval<T &>() == std::declval<T &>());
template <typename T> using InitializationOf = decltype(&T::doInitialization);
template <typename T> using FinalizationOf = decltype(&T::doFinalization);
template <typename T>
using RequiredPropertiesOf =
    decltype(std::declval<T &>().getRequiredProperties());
template <typename T> using MandatoryOf = decltype(T::Mandatory);
template <typename T> using NeedsOf = decltype(T::Needs);
template <typename T> using SetsOf = decltype(T::Sets);
template <typename T> using ClearsOf = decltype(T::Clears);

template <typename T> void addPreserved(Declaration &D) {
  if constexpr (std::is_same_v<T, AllAnalyses>)
    D.PreservesAll = true;
  else if constexpr (std::is_same_v<T, llvm::CFGAnalyses>)
    D.PreservesCFG = true;
  else
    D.Preserves.push_back(&declarationOf<T>());
}

template <typename... Ts>
void addPreserved([[maybe_unused]] Declaration &D, Analyses<Ts...>) {
  (addPreserved<Ts>(D), ...);
}

template <typename ListT>
llvm::MachineFunctionProperties toProperties(const ListT &List) {
  llvm::MachineFunctionProperties Properties;
  for (llvm::MachineFunctionProperties::Property P : List)
    Properties.set(P);
  return Properties;
}

template <typename T> const Declaration &declarationOfPass() {
  static_assert(llvm::is_detected<RunOf, T>::value,
                "a pass has one `bool run(MachineFunction &, ...)`, or one on "
                "a Function or a Module, which takes each analysis by "
                "reference, or by pointer if it is optional");
  static char ID;
  static const Declaration Declared = [] {
    Declaration D;
    D.Is = Declaration::Kind::FullPass;
    D.On = RunOf<T>::On;
    D.Name = T::Name;
    D.LegacyID = &ID;
    D.Requires = RunOf<T>::declarations();
    D.MakeLegacy = [] { return makeLegacyPass(declarationOfPass<T>()); };
    if constexpr (llvm::is_detected<PreservesOf, T>::value)
      addPreserved(D, typename T::Preserves());
    if constexpr (llvm::is_detected<MandatoryOf, T>::value)
      D.Mandatory = T::Mandatory;
    if constexpr (llvm::is_detected<NeedsOf, T>::value)
      D.Needs = toProperties(T::Needs);
    if constexpr (llvm::is_detected<SetsOf, T>::value)
      D.Sets = toProperties(T::Sets);
    if constexpr (llvm::is_detected<ClearsOf, T>::value)
      D.Clears = toProperties(T::Clears);
    return D;
  }();
  return Declared;
}

/// Calls a hook that may return whether it changed the module, or nothing.
template <typename FnT> bool changes(FnT Hook) {
  if constexpr (std::is_void_v<decltype(Hook())>)
    return Hook(), false;
  else
    return Hook();
}

template <typename T>
std::shared_ptr<FullBody> bodyOf(std::shared_ptr<T> Pass) {
  auto Run = [Pass](auto &Code, Arguments Args) {
    return RunOf<T>::apply([&](auto &&...As) { return Pass->run(Code, As...); },
                           Args);
  };
  auto Body = std::make_shared<FullBody>();
  if constexpr (RunOf<T>::On == Unit::Function)
    Body->OnFunction = Run;
  else if constexpr (RunOf<T>::On == Unit::Module)
    Body->OnModule = Run;
  else
    static_cast<PassBody &>(*Body) = Run;
  if constexpr (llvm::is_detected<InitializationOf, T>::value)
    Body->Initialize = [Pass](llvm::Module &M) {
      return changes([&] { return Pass->doInitialization(M); });
    };
  if constexpr (llvm::is_detected<FinalizationOf, T>::value)
    Body->Finalize = [Pass](llvm::Module &M) {
      return changes([&] { return Pass->doFinalization(M); });
    };
  return Body;
}

/// Whether two results can be told apart: by operator==, or else by their
/// bytes.
template <typename T>
constexpr bool IsComparable = llvm::is_detected<EqualityOf, T>::value ||
                              std::has_unique_object_representations_v<T>;

template <typename T> bool areEqual(T &A, T &&B) {
  if constexpr (llvm::is_detected<EqualityOf, T>::value)
    return A == B;
  else
    return std::memcmp(&A, &B, sizeof(T)) == 0;
}

template <typename T>
struct DeclaredAnalysis : llvm::AnalysisInfoMixin<DeclaredAnalysis<T>> {
  static inline llvm::AnalysisKey Key;
  static inline char LegacyID;
  using Result = DeclaredResult;

  static llvm::StringRef name() { return T::Name; }
  Result run(llvm::MachineFunction &MF, MFAnalyses &AM) {
    return {declarationOf<T>(), MF, AM};
  }
};

template <typename T> Declaration declareAnalysis() {
  using AnalysisT = DeclaredAnalysis<T>;
  Declaration D;
  D.Is = Declaration::Kind::Analysis;
  D.Name = T::Name;
  D.LegacyID = &AnalysisT::LegacyID;
  D.Key = AnalysisT::ID();
  D.Requires = ComputeOf<T>::declarations();
  D.PreservesAll = D.Mandatory = true;
  D.MakeLegacy = [] { return makeLegacyPass(declarationOf<T>()); };
  D.Register = [](MFAnalyses &AM, const SlotPtr &) {
    AM.registerPass([] { return AnalysisT(); });
  };
  D.Compute = [](llvm::MachineFunction &MF,
                 Arguments Args) -> std::shared_ptr<void> {
    return std::make_shared<T>(ComputeOf<T>::apply(
        [&](auto &...As) { return T::compute(MF, As...); }, Args));
  };
  D.FromWrapper = getLegacyResult;
  D.FromManager = [](llvm::MachineFunction &MF, MFAnalyses &AM) {
    return AM.getResult<AnalysisT>(MF).Value.get();
  };
  if constexpr (IsComparable<T>)
    D.IsCurrent = [](llvm::MachineFunction &MF, MFAnalyses &AM) {
      return areEqual(
          *static_cast<T *>(AM.getResult<AnalysisT>(MF).Value.get()),
          std::move(*static_cast<T *>(AnalysisT().run(MF, AM).Value.get())));
    };
  return D;
}

template <typename T> Declaration declareProvider() {
  Declaration D;
  D.Is = Declaration::Kind::Provider;
  D.Name = llvm::getTypeName<T>();
  D.LegacyID = &ProviderWrapperPass<T>::ID;
  D.Key = ProviderAnalysis<T>::ID();
  D.MakeWrapper = [](const SlotPtr &Slot) -> llvm::ImmutablePass * {
    return new ProviderWrapperPass<T>(
        std::static_pointer_cast<ProviderSlot<T>>(Slot));
  };
  D.Register = [](MFAnalyses &AM, const SlotPtr &Slot) {
    AM.registerPass([&] {
      return ProviderAnalysis<T>(
          std::static_pointer_cast<ProviderSlot<T>>(Slot));
    });
  };
  D.FromWrapper = [](llvm::Pass &P, llvm::MachineFunction &MF) -> void * {
    return static_cast<ProviderWrapperPass<T> &>(P).getProvider(MF);
  };
  D.ProviderFor = [](llvm::Pass &P, llvm::Module &M) -> void * {
    return static_cast<ProviderWrapperPass<T> &>(P).getProvider(M);
  };
  D.FromManager = [](llvm::MachineFunction &MF, MFAnalyses &AM) -> void * {
    return AM.getResult<ProviderAnalysis<T>>(MF).Provider;
  };
  return D;
}

template <typename T> const Declaration &declarationOf() {
  static const Declaration Declared = [] {
    if constexpr (llvm::is_detected<ComputeOf, T>::value)
      return declareAnalysis<T>();
    else
      return declareProvider<T>();
  }();
  return Declared;
}

template <typename LegacyT> constexpr Unit unitOfLegacy() {
  if constexpr (std::is_base_of_v<llvm::ModulePass, LegacyT>)
    return Unit::Module;
  return std::is_base_of_v<llvm::MachineFunctionPass, LegacyT>
             ? Unit::MachineFunction
             : Unit::Function;
}

template <typename TwinT, Unit On> void declareTwin(Declaration &D) {
  auto Add = [](auto &PM) { PM.addPass(TwinT()); };
  if constexpr (On == Unit::Function) {
    D.AddFunctionTwin = Add;
  } else if constexpr (On == Unit::Module) {
    D.AddModuleTwin = Add;
  } else {
    D.AddTwin = Add;
    D.KeepsWholeSet = [](const llvm::PreservedAnalyses &PA,
                         llvm::AnalysisKey *Key) {
      return PA.getChecker(Key)
          .preservedSet<llvm::AllAnalysesOn<llvm::MachineFunction>>();
    };
    if constexpr (llvm::is_detected<RequiredPropertiesOf, TwinT>::value)
      D.Needs = TwinT().getRequiredProperties();
  }
}

/// TwinT is void for a pass that has no twin yet.
template <typename LegacyT, typename TwinT>
const Declaration &declarationOfHandPorted(llvm::StringLiteral Name) {
  static const Declaration Declared = [&] {
    Declaration D;
    D.Is = Declaration::Kind::FullHandPorted;
    D.On = unitOfLegacy<LegacyT>();
    D.Name = Name;
    D.LegacyID = &LegacyT::ID;
    D.MakeLegacy = []() -> llvm::Pass * { return new LegacyT(); };
    if constexpr (!std::is_void_v<TwinT>)
      declareTwin<TwinT, unitOfLegacy<LegacyT>()>(D);
    return D;
  }();
  return Declared;
}

template <typename AnalysisT> const Declaration &declarationOfHandMade() {
  static const Declaration Declared = [] {
    Declaration D;
    D.Is = Declaration::Kind::Analysis;
    D.Name = AnalysisT::name();
    D.Key = AnalysisT::ID();
    D.ResultSize = sizeof(typename AnalysisT::Result);
    D.Register = [](MFAnalyses &AM, const SlotPtr &) {
      AM.registerPass([] { return AnalysisT(); });
    };
    D.FromManager = [](llvm::MachineFunction &MF, MFAnalyses &AM) -> void * {
      return &AM.getResult<AnalysisT>(MF);
    };
    if constexpr (IsComparable<typename AnalysisT::Result>)
      D.IsCurrent = [](llvm::MachineFunction &MF, MFAnalyses &AM) {
        return areEqual(AM.getResult<AnalysisT>(MF), AnalysisT().run(MF, AM));
      };
    return D;
  }();
  return Declared;
}

} // namespace detail
} // namespace passport

#endif // PASSPORT_DETAIL_DECLARATION_H
