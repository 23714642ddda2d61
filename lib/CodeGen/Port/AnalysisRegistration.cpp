#include "Port/AnalysisRegistration.h"
#include "Compat/NewPassManager.h"
#include "Port/IRAnalyses.h"
#include "Support/Diagnostics.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/CodeGen/RegAllocPriorityAdvisor.h"

using namespace llvm;
using namespace passport;
using passport::detail::Declaration;
using passport::detail::declarationOf;
using passport::detail::MFAnalyses;

namespace {

// LLVM's legacy wrappers must own their provider, from the start. These relays
// fetch the real one when an advisor is wanted. If it cannot be made, the
// compilation has ended in an error, and the heuristic only sees it out.

class EvictionRelay final : public RegAllocEvictionAdvisorProvider {
public:
  using Real = RegAllocEvictionAdvisorProvider;

  EvictionRelay(Module &M, ProviderSlot<Real> &Slot)
      : Real(AdvisorMode::Default, M.getContext()), M(M), Slot(Slot) {}

  std::unique_ptr<RegAllocEvictionAdvisor>
  getAdvisor(const MachineFunction &MF, const RAGreedy &RA,
             MachineBlockFrequencyInfo *Frequencies,
             MachineLoopInfo *Loops) override {
    if (Real *Provider = Slot.get(M))
      return Provider->getAdvisor(MF, RA, Frequencies, Loops);
    return std::make_unique<DefaultEvictionAdvisor>(MF, RA);
  }

private:
  Module &M;
  ProviderSlot<Real> &Slot;
};

class PriorityRelay final : public RegAllocPriorityAdvisorProvider {
public:
  using Real = RegAllocPriorityAdvisorProvider;

  PriorityRelay(Module &M, ProviderSlot<Real> &Slot)
      : Real(AdvisorMode::Default), M(M), Slot(Slot) {}

  std::unique_ptr<RegAllocPriorityAdvisor>
  getAdvisor(const MachineFunction &MF, const RAGreedy &RA,
             SlotIndexes &Indexes) override {
    if (Real *Provider = Slot.get(M))
      return Provider->getAdvisor(MF, RA, Indexes);
    return std::make_unique<DefaultPriorityAdvisor>(MF, RA, &Indexes);
  }

private:
  Module &M;
  ProviderSlot<Real> &Slot;
};

/// Takes the place of the immutable pass that legacy greedy requires.
template <typename LegacyT, typename RelayT>
class AdvisorWrapper final : public LegacyT {
  using SlotT = ProviderSlot<typename RelayT::Real>;

public:
  explicit AdvisorWrapper(const Registry::ProviderEntry &Entry)
      : LegacyT(LegacyT::AdvisorMode::Default),
        Slot(std::static_pointer_cast<SlotT>(Entry.Slot)) {}

  bool doInitialization(Module &M) override {
    this->Provider = std::make_unique<RelayT>(M, *Slot);
    return false;
  }

private:
  std::shared_ptr<SlotT> Slot;
};

} // namespace

/// Calls \p Visit on everything that \p User needs, directly or not.
static void forEachNeed(const Declaration &User,
                        function_ref<void(const Declaration &)> Visit) {
  for (const Declaration *Needed : User.Requires) {
    if (Needed->Is == Declaration::Kind::IfAvailable)
      continue;
    Visit(*Needed);
    forEachNeed(*Needed, Visit);
  }
}

std::vector<const Declaration *> passport::listAnalyses(const Registry &R) {
  SetVector<const Declaration *, std::vector<const Declaration *>> All;
  All.insert_range(R.analyses());
  for (const Registry::PassEntry &Entry : R.passes())
    forEachNeed(*Entry.Declared, [&](const Declaration &D) {
      if (D.Is == Declaration::Kind::Analysis)
        All.insert(&D);
    });
  return All.takeVector();
}

static Error checkUnit(const Declaration &Pass) {
  using passport::detail::Unit;
  for (const Declaration *R : Pass.Requires) {
    const Declaration &Taken =
        R->Is == Declaration::Kind::IfAvailable ? *R->Requires.front() : *R;
    const IRDeclaration *IR = asIRAnalysis(Taken);
    if (Pass.On == Unit::MachineFunction ||
        Taken.Is == Declaration::Kind::Provider ||
        (IR && (Pass.On == Unit::Function || !IR->FunctionKey)))
      continue;
    return createStringError(
        "pass " + quote(Pass.Name) + " cannot take " + quote(Taken.Name) +
        ", which is about " +
        (IR ? "one function; have it run on a Function"
            : "machine code; have it run on a MachineFunction"));
  }
  return Error::success();
}

Error passport::checkParameters(const Registry &R) {
  for (const Registry::PassEntry &Entry : R.passes()) {
    if (Error E = checkUnit(*Entry.Declared))
      return E;
    const Declaration *Missing = nullptr;
    forEachNeed(*Entry.Declared, [&](const Declaration &D) {
      if (D.Is == Declaration::Kind::Provider && !R.findProvider(D))
        Missing = &D;
    });
    if (!Missing)
      continue;
    bool IsCopy = any_of(R.providers(), [&](const auto &P) {
      return P.Declared->Name == Missing->Name;
    });
    return createStringError(
        "pass " + quote(Entry.Declared->Name) + " needs " +
        quote(Missing->Name) + ", which is not registered; " +
        (IsCopy ? "its library holds its own copy of the key, so give the type "
                  "default visibility"
                : "add it with Registry::addProvider, or make it an analysis "
                  "by giving it a static compute()"));
  }
  return Error::success();
}

std::vector<std::unique_ptr<ImmutablePass>>
passport::makeWrappers(const Registry &R) {
  std::vector<std::unique_ptr<ImmutablePass>> Wrappers;
  for (const auto &[Declared, Slot] : R.providers())
    Wrappers.emplace_back(Declared->MakeWrapper(Slot));
  if (const auto *Entry = R.findProvider(declarationOf<EvictionRelay::Real>()))
    Wrappers.push_back(
        std::make_unique<AdvisorWrapper<RegAllocEvictionAdvisorAnalysisLegacy,
                                        EvictionRelay>>(*Entry));
  if (const auto *Entry = R.findProvider(declarationOf<PriorityRelay::Real>()))
    Wrappers.push_back(
        std::make_unique<AdvisorWrapper<RegAllocPriorityAdvisorAnalysisLegacy,
                                        PriorityRelay>>(*Entry));
  return Wrappers;
}

/// LLVM's own analyses would try to make the provider that their option names,
/// and report that they cannot.
template <typename AnalysisT, typename RelayT>
static void registerAdvisor(const Registry &R, MFAnalyses &AM) {
  using Real = typename RelayT::Real;
  const Registry::ProviderEntry *Entry = R.findProvider(declarationOf<Real>());
  if (!Entry)
    return;
  auto &Slot = static_cast<ProviderSlot<Real> &>(*Entry->Slot);
  compat::registerStandIn<AnalysisT>(
      AM, [&Slot, Fallback = std::unique_ptr<Real>()](MachineFunction &MF,
                                                      MFAnalyses &AM) mutable {
        Real *Provider = AM.getResult<ProviderAnalysis<Real>>(MF).Provider;
        if (!Provider && !Fallback)
          Fallback =
              std::make_unique<RelayT>(*MF.getFunction().getParent(), Slot);
        return typename AnalysisT::Result{Provider ? Provider : Fallback.get()};
      });
}

void passport::registerAnalyses(const Registry &R, MFAnalyses &AM) {
  for (const auto &[Declared, Slot] : R.providers())
    Declared->Register(AM, Slot);
  for (const Declaration *Analysis : listAnalyses(R))
    Analysis->Register(AM, nullptr);
  registerAdvisor<RegAllocEvictionAdvisorAnalysis, EvictionRelay>(R, AM);
  registerAdvisor<RegAllocPriorityAdvisorAnalysis, PriorityRelay>(R, AM);
}
