// A machine pass, declared once, runs under both pass managers. What its `run`
// takes is what it requires, so the two cannot drift apart:
//
//   struct FoldSpills {
//     static constexpr StringLiteral Name = "fold-spills";
//     using Preserves = passport::Analyses<SlotIndexes, LiveIntervals>;
//     bool run(MachineFunction &MF, LiveIntervals &LIS);
//   };
//
//   void registerPasses(passport::Registry &R) {
//     R.addPass<FoldSpills>(passport::before("greedy"));
//   }
//
// `run` returns whether it changed the code. It works on a MachineFunction, or
// among the pipeline's IR passes on a Function or a Module. It may take LLVM's
// analyses, providers, and machine analyses of its own: any type with a Name
// and a `static T compute(MachineFunction &, ...)`. A pointer in place of a
// reference is null unless the analysis is at hand. A pass may also have
//
//   static constexpr bool Mandatory = true;  // optnone does not skip it
//   static constexpr passport::Property Needs[] = {...}, Sets[], Clears[];
//   bool doInitialization(Module &), doFinalization(Module &);

#ifndef PASSPORT_MACHINEPASS_H
#define PASSPORT_MACHINEPASS_H

#include "passport/detail/Declaration.h"
#include <optional>
#include <string>

namespace passport {

using Property = llvm::MachineFunctionProperties::Property;

/// A place in the target's pipeline, by a pass's legacy name. Instances of a
/// pass that is scheduled more than once count from 1.
struct Position {
  enum class Kind { ByNameOnly, Before, After, Replace };

  Kind Is = Kind::ByNameOnly;
  std::string Pass;
  std::optional<unsigned> Instance;
};

/// Before the first instance of \p Pass, unless told which.
inline Position before(llvm::StringRef Pass,
                       std::optional<unsigned> Instance = std::nullopt) {
  return {Position::Kind::Before, Pass.str(), Instance};
}

/// After the last instance of \p Pass, unless told which.
inline Position after(llvm::StringRef Pass,
                      std::optional<unsigned> Instance = std::nullopt) {
  return {Position::Kind::After, Pass.str(), Instance};
}

/// In place of every instance of \p Pass, unless told which.
inline Position replace(llvm::StringRef Pass,
                        std::optional<unsigned> Instance = std::nullopt) {
  return {Position::Kind::Replace, Pass.str(), Instance};
}

/// The passes and providers that join one compilation.
class PASSPORT_API Registry {
public:
  struct PassEntry {
    const detail::Declaration *Declared;
    Position Where;
    /// Null for a legacy pass.
    std::shared_ptr<detail::PassBody> Body;
  };

  struct ProviderEntry {
    const detail::Declaration *Declared;
    detail::SlotPtr Slot;
  };

  Registry(llvm::TargetMachine &TM, ErrorHandler OnError)
      : TM(TM), OnError(std::move(OnError)) {}

  /// Adds `PassT{Args...}`. With no position, it runs only where it is named.
  template <typename PassT, typename... ArgTs>
  void addPass(Position Where = {}, ArgTs &&...Args) {
    add({&detail::declarationOfPass<PassT>(), std::move(Where),
         detail::bodyOf(
             std::shared_ptr<PassT>(new PassT{std::forward<ArgTs>(Args)...}))});
  }

  /// Adds a legacy machine, function or module pass, with the new-PM twin that
  /// was written for it by hand if there is one. This lets `passport diff` and
  /// `passport check` compare the two.
  template <typename LegacyT, typename TwinT = void>
  void addLegacyPass(llvm::StringLiteral Name, Position Where = {}) {
    add({&detail::declarationOfHandPorted<LegacyT, TwinT>(Name),
         std::move(Where), nullptr});
  }

  /// Adds a new-PM machine analysis that a hand-made twin asks for.
  template <typename AnalysisT> void addAnalysis() {
    Analyses.push_back(&detail::declarationOfHandMade<AnalysisT>());
  }

  /// Adds a provider that \p Make builds on first use; see ProviderSlot. The
  /// greedy allocator takes its advice from the providers of LLVM's types
  /// RegAllocEvictionAdvisorProvider and RegAllocPriorityAdvisorProvider.
  template <typename ProviderT, typename FactoryT>
  void addProvider(FactoryT Make) {
    add(ProviderEntry{
        &detail::declarationOf<ProviderT>(),
        std::make_shared<ProviderSlot<ProviderT>>(std::move(Make), OnError)});
  }

  template <typename ProviderT> void addProvider() {
    addProvider<ProviderT>(
        [](llvm::Module &) { return std::make_unique<ProviderT>(); });
  }

  template <typename ProviderT> bool hasProvider() const {
    return findProvider(detail::declarationOf<ProviderT>()) != nullptr;
  }

  /// Lets one provider's factory use another, which must have been added. It is
  /// null if it could not be made, and lasts until the compilation ends.
  template <typename ProviderT> ProviderT *getProvider(llvm::Module &M) const {
    const ProviderEntry *Entry =
        findProvider(detail::declarationOf<ProviderT>());
    return static_cast<ProviderSlot<ProviderT> &>(*Entry->Slot).get(M);
  }

  /// Whether the target's whole pipeline has a pass of this legacy name.
  bool hasPass(llvm::StringRef Name) const;

  llvm::TargetMachine &getTargetMachine() const { return TM; }

  /// Ends the compilation with an error, and no output.
  void fail(llvm::Error E) const { OnError(std::move(E)); }

  llvm::ArrayRef<PassEntry> passes() const { return Passes; }
  llvm::ArrayRef<ProviderEntry> providers() const { return Providers; }
  llvm::ArrayRef<const detail::Declaration *> analyses() const {
    return Analyses;
  }
  const PassEntry *findPass(llvm::AnalysisID LegacyID) const;
  const ProviderEntry *findProvider(const detail::Declaration &D) const;

  /// The legacy names of the target's own passes, in order.
  llvm::ArrayRef<std::string> getTargetPasses() const;

private:
  void add(PassEntry Entry);
  void add(ProviderEntry Entry);

  llvm::TargetMachine &TM;
  ErrorHandler OnError;
  std::vector<PassEntry> Passes;
  std::vector<ProviderEntry> Providers;
  std::vector<const detail::Declaration *> Analyses;
  mutable std::optional<std::vector<std::string>> TargetPasses;
};

/// Adds passes and providers. It is called once for each compilation, on that
/// compilation's thread.
using Extension = std::function<void(Registry &)>;

} // namespace passport

#endif // PASSPORT_MACHINEPASS_H
