#include "Compat/ResultProbes.h"
#include "Compat/ManagerMembers.h"

using namespace llvm;

namespace {
using MachineInvalidator = MachineFunctionAnalysisManager::Invalidator;

/// Only a manager can make an Invalidator. This result comes last in its list,
/// so by its turn the Invalidator has found every other result to be valid.
struct LastResult : AnalysisInfoMixin<LastResult> {
  static inline AnalysisKey Key;
  struct Result {
    function_ref<void(MachineInvalidator &)> Ask;
    bool invalidate(MachineFunction &, const PreservedAnalyses &,
                    MachineInvalidator &Inv) const {
      Ask(Inv);
      return true;
    }
  };
  Result run(MachineFunction &, MachineFunctionAnalysisManager &) { return {}; }
};
} // namespace

namespace passport::compat {

bool expiresByItself(MachineFunctionAnalysisManager &AM, MachineFunction &MF,
                     AnalysisKey *Key, const PreservedAnalyses &PA) {
  bool Expires = false;
  auto &Asked = *resultsOf(AM).lookup({Key, &MF})->second;
  auto Ask = [&](MachineInvalidator &Inv) {
    Expires = Asked.invalidate(MF, PA, Inv);
  };
  AM.registerPass([] { return LastResult(); });
  AM.getResult<LastResult>(MF).Ask = Ask;
  PreservedAnalyses Others = PreservedAnalyses::all();
  Others.abandon<LastResult>();
  AM.invalidate(MF, Others);
  return Expires;
}

template <typename UnitT>
struct HiddenResults<UnitT>::Keeper final
    : llvm::detail::AnalysisPassConcept<
          UnitT, typename AnalysisManager<UnitT>::Invalidator> {
  using Invalidator = typename AnalysisManager<UnitT>::Invalidator;
  using Result = llvm::detail::AnalysisResultConcept<UnitT, Invalidator>;

  std::unique_ptr<Result> run(UnitT &Unit,
                              AnalysisManager<UnitT> &AM) override {
    // The pass may have dropped it since, to have it computed afresh.
    if (!Kept)
      return Real->run(Unit, AM);
    std::unique_ptr<Result> Given = std::move(Kept);
    Owner->OnRequest(Key);
    return Given;
  }
  StringRef name() const override { return Real->name(); }

  HiddenResults *Owner = nullptr;
  AnalysisKey *Key = nullptr;
  std::unique_ptr<llvm::detail::AnalysisPassConcept<UnitT, Invalidator>> Real;
  std::unique_ptr<Result> Kept;
};

template <typename UnitT>
HiddenResults<UnitT>::HiddenResults(
    AnalysisManager<UnitT> &AM, UnitT &Unit,
    std::function<void(AnalysisKey *)> OnRequest)
    : AM(AM), Unit(Unit), OnRequest(std::move(OnRequest)) {}

template <typename UnitT> void HiddenResults<UnitT>::hide(AnalysisKey *Key) {
  auto Place = resultsOf(AM).find({Key, &Unit});
  auto Made = std::make_unique<Keeper>();
  Made->Owner = this;
  Made->Key = Key;
  Made->Kept = std::move(Place->second->second);
  listsOf(AM)[&Unit].erase(Place->second);
  resultsOf(AM).erase(Place);

  Keepers.push_back(Made.get());
  Made->Real = std::move(analysesOf(AM)[Key]);
  analysesOf(AM)[Key] = std::move(Made);
}

template <typename UnitT>
bool HiddenResults<UnitT>::isHidden(AnalysisKey *Key) const {
  return any_of(Keepers, [&](Keeper *K) { return K->Key == Key && K->Kept; });
}

template <typename UnitT> HiddenResults<UnitT>::~HiddenResults() {
  for (Keeper *K : Keepers) {
    if (K->Kept) {
      auto &List = listsOf(AM)[&Unit];
      List.emplace_back(K->Key, std::move(K->Kept));
      resultsOf(AM)[{K->Key, &Unit}] = std::prev(List.end());
    }
    auto Real = std::move(K->Real);
    analysesOf(AM)[K->Key] = std::move(Real);
  }
}

template class HiddenResults<Function>;
template class HiddenResults<MachineFunction>;

} // namespace passport::compat
