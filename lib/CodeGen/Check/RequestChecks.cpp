#include "Check/RequestChecks.h"
#include "Check/Fingerprint.h"
#include "Compat/ResultProbes.h"
#include "NewPM/TwinTable.h"
#include "Support/Diagnostics.h"
#include "Support/JSON.h"
#include "llvm/CodeGen/LazyMachineBlockFrequencyInfo.h"
#include "llvm/PassInfo.h"
#include "llvm/Support/PrettyStackTrace.h"

using namespace llvm;
using namespace passport;

shared::Set passport::findRequired(const Pass &P, bool Lazily) {
  AnalysisUsage AU;
  P.getAnalysisUsage(AU);
  shared::Set Required = shared::setOf(AU.getRequiredSet());
  for (AnalysisID ID : AU.getRequiredSet()) {
    if (Lazily && ID == &LazyMachineBlockFrequencyInfoPass::ID) {
      ID = &MachineBlockFrequencyInfoWrapperPass::ID;
      Required |= shared::setOf(ID);
    }
    if (shared::find(ID))
      Required |= findRequired(
          *std::unique_ptr<Pass>(Pass::lookupPassInfo(ID)->createPass()),
          Lazily);
  }
  return Required;
}

template <typename UnitT>
class RequestChecks::Watched final : public compat::WrappingPass<UnitT> {
public:
  Watched(RequestChecks &Owner, const Step &Planned, Pass &Legacy,
          shared::Set Sources, StepPass<UnitT> Twin)
      : compat::WrappingPass<UnitT>(std::move(Twin)), Owner(Owner),
        Name(Planned.Name), Required(findRequired(Legacy, /*Lazily=*/false)),
        Allowed(findRequired(Legacy, /*Lazily=*/true) | Sources) {}

  PreservedAnalyses run(UnitT &Unit, AnalysisManager<UnitT> &AM) override;

private:
  RequestChecks &Owner;
  StringRef Name;
  shared::Set Required, Allowed;
};

template <typename UnitT>
PreservedAnalyses
RequestChecks::Watched<UnitT>::run(UnitT &Unit, AnalysisManager<UnitT> &AM) {
  ResultTracker<UnitT> &Results = Owner.State.getResults<UnitT>();
  shared::Set ToHide = Owner.Hides ? Required & Results.getShared(Unit) : 0;
  // Asking for an analysis also brings back those that it is computed from.
  compat::HiddenResults<UnitT> Hidden(AM, Unit, [&](AnalysisKey *Key) {
    shared::forEach(ToHide, [&](unsigned I) {
      if (shared::keyOf(I) != Key)
        return;
      std::unique_ptr<Pass> Wrapper(
          Pass::lookupPassInfo(shared::legacyIDOf(I))->createPass());
      shared::forEach(ToHide & findRequired(*Wrapper, /*Lazily=*/false),
                      [&](unsigned J) { shared::compute(J, Unit, AM); });
    });
  });
  shared::forEach(ToHide, [&](unsigned I) { Hidden.hide(shared::keyOf(I)); });

  // `passport check` reads this line if the twin crashes.
  PrettyStackTraceFormat Trace("Passport is watching: %s", Name.str().c_str());
  uint64_t Before = fingerprint(Unit);
  Owner.Computed.clear();
  PreservedAnalyses PA = this->Inner->run(Unit, AM);
  Results.forget();

  SmallVector<std::string> Unasked;
  for (unsigned I : seq(shared::count())) {
    if (Hidden.isHidden(shared::keyOf(I)))
      Unasked.push_back(quote(shared::nameOf(I)));
    if (!(Allowed & (1U << I)) &&
        is_contained(Owner.Computed, shared::classNameOf(I)))
      Owner.Out.report("eager-analysis", Name, Unit.getName(),
                       "the twin computes " + quote(shared::nameOf(I)) +
                           ", which the legacy pass does not require",
                       shared::nameOf(I));
  }
  Owner.Runs.push_back(json::Object{{"pass", toJSONText(Name)},
                                    {"function", toJSONText(Unit.getName())},
                                    {"before", int64_t(Before)},
                                    {"after", int64_t(fingerprint(Unit))},
                                    {"unasked", join(Unasked, ", ")}});
  return PA;
}

RequestChecks::RequestChecks(RunState &State, const Schedule &Steps,
                             Findings &Out, bool Hides)
    : State(State), Steps(Steps), Out(Out), Hides(Hides) {
  State.PIC.registerBeforeAnalysisCallback(
      [this](StringRef Class, const Any &) {
        if (Depth++ == 0)
          Computed.push_back(Class);
      });
  State.PIC.registerAfterAnalysisCallback(
      [this](StringRef, const Any &) { --Depth; });
}

template <typename UnitT>
StepPass<UnitT> RequestChecks::watch(const Step &Planned, Pass &Legacy,
                                     StepPass<UnitT> Twin) {
  // What its other analyses are computed from is no extra work.
  shared::Set Sources = 0;
  for (unsigned Used : Planned.Uses)
    Sources |= shared::setOf(Steps.Passes[Used]->getPassID());
  if (const passport::Twin *Entry = findTwin(Planned.Name);
      Entry && Entry->has(passport::Twin::AsksForHandBuilt))
    Sources = ~0U;
  return std::make_unique<Watched<UnitT>>(*this, Planned, Legacy, Sources,
                                          std::move(Twin));
}

template StepPass<Function> RequestChecks::watch(const Step &, Pass &,
                                                 StepPass<Function>);
template StepPass<MachineFunction>
RequestChecks::watch(const Step &, Pass &, StepPass<MachineFunction>);
