// Reads a pass, analysis or provider type into a Declaration: plain data from
// which the library makes the legacy wrapper and the new-PM twin. Nothing here
// is for direct use; see MachinePass.h.

#ifndef PASSPORT_DETAIL_DECLARATION_H
#define PASSPORT_DETAIL_DECLARATION_H

#include "passport/detail/PluginABI.h"
#include <cstring>

namespace passport {
namespace detail {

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
    D.Is = Declaration::Kind::Pass;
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
std::shared_ptr<PassBody> bodyOf(std::shared_ptr<T> Pass) {
  auto Run = [Pass](auto &Code, Arguments Args) {
    return RunOf<T>::apply([&](auto &&...As) { return Pass->run(Code, As...); },
                           Args);
  };
  auto Body = std::make_shared<PassBody>();
  if constexpr (RunOf<T>::On == Unit::Function)
    Body->OnFunction = Run;
  else if constexpr (RunOf<T>::On == Unit::Module)
    Body->OnModule = Run;
  else
    Body->OnCode = Run;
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
    D.Is = Declaration::Kind::HandPorted;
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
