// A provider holds what outlives one function: a loaded model, an open log. It
// is any class, and knows no pass manager. A ProviderSlot makes it on first use
// and keeps it for one compilation, and two thin templates expose the slot: an
// ImmutablePass to the legacy manager, and a MachineFunction analysis to the
// new one. A pipeline that mixes both kinds of pass gives them the same slot.
//
// Most code needs only Registry::addProvider, in MachinePass.h.

#ifndef PASSPORT_PROVIDER_H
#define PASSPORT_PROVIDER_H

#include "llvm/CodeGen/MachinePassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/Pass.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/TypeName.h"
#include <functional>
#include <memory>

namespace passport {

/// Told of an error that ends the compilation. It need not return.
using ErrorHandler = std::function<void(llvm::Error)>;

/// What can be done with a slot without knowing its provider's type.
class AnyProviderSlot {
public:
  virtual ~AnyProviderSlot() = default;

  /// Ends the compilation: calls the provider's `Error finish()`, if it has
  /// one, and destroys it.
  virtual llvm::Error finish() = 0;
};

template <typename ProviderT> class ProviderSlot : public AnyProviderSlot {
public:
  /// \p Make takes the Module, and returns a unique_ptr to a ProviderT or to a
  /// class derived from it, bare or in an Expected.
  template <typename FactoryT>
  explicit ProviderSlot(FactoryT Make, ErrorHandler OnError = exitOnError)
      : OnError(std::move(OnError)) {
    Fill = [this, Make = std::move(Make)](llvm::Module &M) mutable {
      return adopt(Make(M));
    };
  }
  ProviderSlot(const ProviderSlot &) = delete;
  ProviderSlot &operator=(const ProviderSlot &) = delete;

  /// Null if the provider could not be made; the handler has been told why.
  ProviderT *get(llvm::Module &M) {
    if (!std::exchange(Tried, true))
      if (llvm::Error E = Fill(M))
        OnError(std::move(E));
    return Provider.get();
  }

  llvm::Error finish() override {
    Tried = false;
    std::shared_ptr<ProviderT> Last = std::move(Provider);
    return Last && Finish ? Finish() : llvm::Error::success();
  }

private:
  template <typename T> using FinishOf = decltype(std::declval<T &>().finish());

  static void exitOnError(llvm::Error E) {
    llvm::reportFatalUsageError(std::move(E));
  }

  template <typename T> llvm::Error adopt(std::unique_ptr<T> Made) {
    if constexpr (llvm::is_detected<FinishOf, T>::value)
      Finish = [P = Made.get()] { return P->finish(); };
    Provider = std::move(Made);
    return llvm::Error::success();
  }

  template <typename T> llvm::Error adopt(llvm::Expected<T> Made) {
    return Made ? adopt(std::move(*Made)) : Made.takeError();
  }

  llvm::unique_function<llvm::Error(llvm::Module &)> Fill;
  llvm::unique_function<llvm::Error()> Finish;
  ErrorHandler OnError;
  std::shared_ptr<ProviderT> Provider;
  bool Tried = false;
};

/// Exposes a provider to the legacy pass manager.
template <typename ProviderT>
class ProviderWrapperPass : public llvm::ImmutablePass {
public:
  static inline char ID;

  explicit ProviderWrapperPass(std::shared_ptr<ProviderSlot<ProviderT>> Slot)
      : ImmutablePass(ID), Slot(std::move(Slot)) {}

  ProviderT *getProvider(llvm::MachineFunction &MF) {
    return Slot->get(*MF.getFunction().getParent());
  }

  ProviderT *getProvider(llvm::Module &M) { return Slot->get(M); }
  llvm::StringRef getPassName() const override {
    return llvm::getTypeName<ProviderT>();
  }

private:
  std::shared_ptr<ProviderSlot<ProviderT>> Slot;
};

/// Exposes a provider to the new pass manager.
template <typename ProviderT>
class ProviderAnalysis
    : public llvm::AnalysisInfoMixin<ProviderAnalysis<ProviderT>> {
public:
  static inline llvm::AnalysisKey Key;

  struct Result {
    ProviderT *Provider;

    bool invalidate(llvm::MachineFunction &, const llvm::PreservedAnalyses &,
                    llvm::MachineFunctionAnalysisManager::Invalidator &) {
      return false;
    }
  };

  explicit ProviderAnalysis(std::shared_ptr<ProviderSlot<ProviderT>> Slot)
      : Slot(std::move(Slot)) {}

  Result run(llvm::MachineFunction &MF,
             llvm::MachineFunctionAnalysisManager &) {
    return {Slot->get(*MF.getFunction().getParent())};
  }

private:
  std::shared_ptr<ProviderSlot<ProviderT>> Slot;
};

} // namespace passport

#endif // PASSPORT_PROVIDER_H
