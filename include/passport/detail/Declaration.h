// Reads a pass, analysis or provider type into a Declaration: plain data from
// which the library makes the legacy wrapper and the new-PM twin. Nothing here
// is for direct use; see MachinePass.h.

#ifndef PASSPORT_DETAIL_DECLARATION_H
#define PASSPORT_DETAIL_DECLARATION_H

#include "passport/Provider.h"
#include "passport/detail/Export.h"
#include "llvm/CodeGen/MachineCycleAnalysis.h"

namespace llvm {
class AAResults;
class EdgeBundles;
class LiveDebugVariables;
class LiveIntervals;
class LiveRegMatrix;
class LiveStacks;
class LiveVariables;
class MachineBlockFrequencyInfo;
class MachineBranchProbabilityInfo;
class MachineDominatorTree;
class MachineLoopInfo;
class MachineOptimizationRemarkEmitter;
class MachinePostDominatorTree;
class MachineTraceMetrics;
class ReachingDefInfo;
class RegAllocEvictionAdvisorProvider;
class RegAllocPriorityAdvisorProvider;
class SlotIndexes;
class SpillPlacement;
class VirtRegMap;
} // namespace llvm

namespace passport {

/// A list of analysis results. It may hold llvm::CFGAnalyses and AllAnalyses.
template <typename... ResultTs> struct Analyses {};
struct AllAnalyses;

namespace detail {

using MFAnalyses = llvm::MachineFunctionAnalysisManager;
using SlotPtr = std::shared_ptr<AnyProviderSlot>;

/// One pointer for each parameter after the MachineFunction.
using Arguments = llvm::ArrayRef<void *>;
using PassBody =
    llvm::unique_function<bool(llvm::MachineFunction &, Arguments)>;

struct Declaration {
  enum class Kind { Pass, HandPorted, Analysis, Provider, LLVMAnalysis };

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
  /// Whether the cached result equals a fresh one. Null without an operator==.
  bool (*IsCurrent)(llvm::MachineFunction &, MFAnalyses &) = nullptr;
  /// The size of a hand-made analysis's result.
  size_t ResultSize = 0;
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
PASSPORT_DECLARED(MachineBranchProbabilityInfo)
PASSPORT_DECLARED(MachineOptimizationRemarkEmitter)
PASSPORT_DECLARED(RegAllocEvictionAdvisorProvider)
PASSPORT_DECLARED(RegAllocPriorityAdvisorProvider)
#undef PASSPORT_DECLARED

/// The parameters of `run` or `compute`, after the MachineFunction.
template <typename... Ts> struct Parameters {
  static std::vector<const Declaration *> declarations() {
    return {&declarationOf<std::remove_const_t<Ts>>()...};
  }
  template <typename FnT> static auto apply(FnT &&Fn, Arguments Args) {
    return apply(Fn, Args, std::index_sequence_for<Ts...>());
  }
  template <typename FnT, size_t... Is>
  static auto apply(FnT &Fn, [[maybe_unused]] Arguments Args,
                    std::index_sequence<Is...>) {
    return Fn(*static_cast<Ts *>(Args[Is])...);
  }
};

template <typename ClassT, typename MFT, typename... Ts>
Parameters<Ts...> parametersOf(bool (ClassT::*)(MFT &, Ts &...));
template <typename ClassT, typename MFT, typename... Ts>
Parameters<Ts...> parametersOf(bool (ClassT::*)(MFT &, Ts &...) const);
template <typename ResultT, typename MFT, typename... Ts>
Parameters<Ts...> parametersOf(ResultT (*)(MFT &, Ts &...));

template <typename T> using RunOf = decltype(parametersOf(&T::run));
template <typename T> using ComputeOf = decltype(parametersOf(&T::compute));
template <typename T> using PreservesOf = typename T::Preserves;
template <typename T>
using EqualityOf = decltype(std::declval<T &>() == std::declval<T &>());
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
                "a pass has one `bool run(MachineFunction &, ...)`, which "
                "takes each analysis by reference");
  static char ID;
  static const Declaration Declared = [] {
    Declaration D;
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

template <typename T> PassBody bodyOf(T Pass) {
  return [Pass = std::move(Pass)](llvm::MachineFunction &MF,
                                  Arguments Args) mutable {
    return RunOf<T>::apply([&](auto &...As) { return Pass.run(MF, As...); },
                           Args);
  };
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
  if constexpr (llvm::is_detected<EqualityOf, T>::value)
    D.IsCurrent = [](llvm::MachineFunction &MF, MFAnalyses &AM) {
      return *static_cast<T *>(AM.getResult<AnalysisT>(MF).Value.get()) ==
             *static_cast<T *>(AnalysisT().run(MF, AM).Value.get());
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

/// TwinT is void for a pass that has no twin yet.
template <typename LegacyT, typename TwinT>
const Declaration &declarationOfHandPorted(llvm::StringLiteral Name) {
  static const Declaration Declared = [&] {
    Declaration D;
    D.Is = Declaration::Kind::HandPorted;
    D.Name = Name;
    D.LegacyID = &LegacyT::ID;
    D.MakeLegacy = []() -> llvm::Pass * { return new LegacyT(); };
    if constexpr (!std::is_void_v<TwinT>)
      D.AddTwin = [](llvm::MachineFunctionPassManager &PM) {
        PM.addPass(TwinT());
      };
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
    if constexpr (llvm::is_detected<EqualityOf,
                                    typename AnalysisT::Result>::value)
      D.IsCurrent = [](llvm::MachineFunction &MF, MFAnalyses &AM) {
        return AM.getResult<AnalysisT>(MF) == AnalysisT().run(MF, AM);
      };
    return D;
  }();
  return Declared;
}

} // namespace detail
} // namespace passport

#endif // PASSPORT_DETAIL_DECLARATION_H
