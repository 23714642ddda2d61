// A false claim shows only on a result that is there to go stale. So before a
// twin runs, results are computed that the pipeline did not have; afterwards,
// each one that the twin claims is compared with a fresh one. The blame must
// fall on this pass alone: a result that was wrong already is not judged, and
// one that is found wrong is dropped before the next pass sees it.

#include "Check/ClaimChecks.h"
#include "Check/Fingerprint.h"
#include "Check/RequestChecks.h"
#include "Check/Staleness.h"
#include "Compat/LegacySchedule.h"
#include "Compat/ResultProbes.h"
#include "Port/DeclaredPass.h"
#include "Support/Diagnostics.h"
#include "llvm/CodeGen/LiveIntervals.h"
#include "llvm/CodeGen/LiveVariables.h"
#include "llvm/CodeGen/MachineModuleInfo.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/PassInfo.h"
#include "llvm/Support/PrettyStackTrace.h"

using namespace llvm;
using namespace passport;

using passport::compat::holds;
using passport::detail::Declaration;

static std::string describeStale(StringRef Analysis) {
  return "claims to preserve " + quote(Analysis) +
         ", which differs when recomputed";
}

static std::string toString(const MachineFunctionProperties &Properties) {
  std::string Text;
  raw_string_ostream OS(Text);
  Properties.print(OS);
  return "[" + Text + "]";
}

/// Renumbering changes no code, and yet leaves tables stale.
template <typename UnitT> static std::vector<int> listNumbers(UnitT &Unit) {
  std::vector<int> Numbers = {int(GraphTraits<UnitT *>::getNumberEpoch(&Unit))};
  for (const auto &Block : Unit)
    Numbers.push_back(int(Block.getNumber()));
  return Numbers;
}

namespace {

template <typename UnitT>
class Watched final : public compat::WrappingPass<UnitT> {
public:
  Watched(RunState &State, Findings &Out, ResultChecks &Results,
          Arrangement &Given, const Step &Planned, Pass &Legacy,
          StepPass<UnitT> Twin)
      : compat::WrappingPass<UnitT>(std::move(Twin)), State(State), Out(Out),
        Results(Results), Given(Given), Name(Planned.Name), Legacy(Legacy),
        IsAdded(Planned.IsAdded),
        Required(findRequired(Legacy, /*Lazily=*/true)) {
    Legacy.getAnalysisUsage(Usage);
  }

  PreservedAnalyses run(UnitT &Unit, AnalysisManager<UnitT> &AM) override;

private:
  using Tests = SmallVector<const StaleTest<UnitT> *>;

  void report(StringRef Kind, UnitT &Unit, const Twine &Message) {
    Out.report(Kind, Name, std::is_same_v<UnitT, Module> ? "" : Unit.getName(),
               Message);
  }
  bool legacyNames(AnalysisID ID) const {
    return is_contained(Usage.getPreservedSet(), ID);
  }

  /// The results that were wrong already, which are not this pass's fault, and
  /// those that the pipeline did not have.
  struct Start {
    Tests Stale, Added;
  };

  bool mayLookFor(const StaleTest<UnitT> &J) const;
  bool isWithheld(const StaleTest<UnitT> &J, UnitT &Unit) const;
  Start prepare(UnitT &Unit, AnalysisManager<UnitT> &AM);
  PreservedAnalyses runWithholding(UnitT &Unit, AnalysisManager<UnitT> &AM);
  PreservedAnalyses runTwin(UnitT &Unit, AnalysisManager<UnitT> &AM);
  void checkResults(UnitT &Unit, AnalysisManager<UnitT> &AM,
                    PreservedAnalyses &PA, const Start &Found);
  void compareSets(UnitT &Unit, const PreservedAnalyses &PA);

  RunState &State;
  Findings &Out;
  ResultChecks &Results;
  Arrangement &Given;
  StringRef Name;
  Pass &Legacy;
  const bool IsAdded;
  /// The shared analyses that it requires, and those that it came upon.
  const shared::Set Required;
  shared::Set InPipeline = 0;
  AnalysisUsage Usage;
  /// The results that were kept from the twin's last run.
  Tests Unseen;
};

} // namespace

/// Whether the legacy pass's usage says that it acts on finding the result, or
/// keeps it up to date, and does not require it.
template <typename UnitT>
bool Watched<UnitT>::mayLookFor(const StaleTest<UnitT> &J) const {
  return J.Prepare && !(Required & shared::setOf(J.LegacyID)) &&
         !is_contained(Usage.getRequiredSet(), J.LegacyID) &&
         (is_contained(Usage.getUsedSet(), J.LegacyID) ||
          legacyNames(J.LegacyID) || Usage.getPreservesAll());
}

template <typename UnitT>
bool Watched<UnitT>::isWithheld(const StaleTest<UnitT> &J, UnitT &Unit) const {
  // Live intervals bring slot indexes with them.
  bool IsNamed =
      J.getName() == Given.Without ||
      (J.Key == LiveIntervalsAnalysis::ID() && Given.Without == "slotindexes");
  if (!IsNamed || (Required & shared::setOf(J.LegacyID)) ||
      is_contained(Usage.getRequiredSet(), J.LegacyID))
    return false;
  if constexpr (std::is_same_v<UnitT, MachineFunction>) {
    // What is lost by this must be able to be computed again.
    if (InPipeline & shared::irreplaceable())
      return false;
    if (InPipeline & shared::setOf(J.LegacyID) &&
        InPipeline & shared::setOf(&LiveVariablesWrapperPass::ID))
      return IsAdded && Unit.getRegInfo().isSSA();
  }
  return true;
}

template <typename UnitT>
auto Watched<UnitT>::prepare(UnitT &Unit, AnalysisManager<UnitT> &AM) -> Start {
  Start Found;
  InPipeline = State.getResults<UnitT>().getShared(Unit);
  for (const StaleTest<UnitT> &J : getStaleTests<UnitT>()) {
    bool WasHeld = holds(AM, Unit, J.Key);
    if (WasHeld && J.IsStale(Unit, AM))
      Found.Stale.push_back(&J);
    if (!WasHeld)
      Found.Added.push_back(&J);
    bool IsWanted =
        J.Is == StaleTest<UnitT>::OfLiveness
            ? !Given.Without.empty() && mayLookFor(J) && !isWithheld(J, Unit)
            : J.Is == StaleTest<UnitT>::OfCFG || mayLookFor(J) || WasHeld;
    // What is computed from a wrong result would be wrong too.
    if (J.Prepare && IsWanted && Found.Stale.empty())
      J.Prepare(Unit, AM);
  }
  if constexpr (std::is_same_v<UnitT, MachineFunction>)
    for (const Declaration *A : Results.Analyses)
      if (A->IsCurrent && Found.Stale.empty() && !Given.Without.empty() &&
          legacyNames(A->LegacyID))
        A->FromManager(Unit, AM);
  return Found;
}

template <typename UnitT>
PreservedAnalyses Watched<UnitT>::runWithholding(UnitT &Unit,
                                                 AnalysisManager<UnitT> &AM) {
  if constexpr (std::is_same_v<UnitT, Module>) {
    return this->Inner->run(Unit, AM);
  } else {
    compat::HiddenResults<UnitT> Hidden(AM, Unit, [](AnalysisKey *) {});
    Unseen.clear();
    for (const StaleTest<UnitT> &J : getStaleTests<UnitT>())
      if (holds(AM, Unit, J.Key) && isWithheld(J, Unit))
        Unseen.push_back(&J);
    for (const StaleTest<UnitT> *J : Unseen)
      Hidden.hide(J->Key);
    // `passport check` reads this line if the twin crashes.
    PrettyStackTraceFormat Trace("Passport is watching: %s",
                                 Name.str().c_str());
    PreservedAnalyses PA = this->Inner->run(Unit, AM);
    erase_if(Unseen, [&](const StaleTest<UnitT> *J) {
      return !Hidden.isHidden(J->Key);
    });
    State.getResults<UnitT>().forget();
    return PA;
  }
}

template <typename UnitT>
PreservedAnalyses Watched<UnitT>::runTwin(UnitT &Unit,
                                          AnalysisManager<UnitT> &AM) {
  return runWithholding(Unit, AM);
}

template <>
PreservedAnalyses
Watched<MachineFunction>::runTwin(MachineFunction &MF,
                                  MachineFunctionAnalysisManager &AM) {
  // The step has cleared what the legacy pass clears. Put that back, to see
  // what the twin does unaided.
  MachineFunctionProperties &Now = MF.getProperties();
  Now = State.PropertiesAtStart;
  uint64_t IRBefore = fingerprint(MF.getFunction());
  PreservedAnalyses PA = runWithholding(MF, AM);
  Results.afterTwin(MF);

  compat::PropertyChanges Wanted =
      compat::propertiesOf(static_cast<MachineFunctionPass &>(Legacy));
  std::string Got = toString(Now);
  if (Got != toString(Now.reset(Wanted.Clears).set(Wanted.Sets)))
    report("properties", MF,
           "the twin leaves the properties " + Got + ", and the legacy pass " +
               toString(Now));

  bool KeepsIR = claims<Function>(PA, DominatorTreeAnalysis::ID());
  if (fingerprint(MF.getFunction()) != IRBefore)
    report(KeepsIR ? "edits-ir" : "admits-editing-ir", MF,
           KeepsIR ? "changes the IR function, and keeps the IR's analyses"
                   : "");
  else if (!KeepsIR)
    report(
        "drops-ir-analyses", MF,
        "the twin throws away the IR's analyses, which the legacy pass keeps");
  return PA;
}

template <typename UnitT>
void Watched<UnitT>::checkResults(UnitT &Unit, AnalysisManager<UnitT> &AM,
                                  PreservedAnalyses &PA, const Start &Found) {
  auto ReportStale = [&](StringRef Analysis) {
    report("stale-analysis", Unit, describeStale(Analysis));
  };
  SmallVector<AnalysisKey *> Stale;
  bool Sound = Found.Stale.empty();
  for (const StaleTest<UnitT> &J : getStaleTests<UnitT>()) {
    // "Preserves the CFG" names more than control flow to the legacy manager.
    bool IsByCFG =
        J.Is == StaleTest<UnitT>::OfCFG || !is_contained(Found.Added, &J);
    if (!holds(AM, Unit, J.Key) || is_contained(Found.Stale, &J) ||
        !claims<UnitT>(PA, J.Key, IsByCFG ? J.LegacyID : nullptr) ||
        !J.IsStale(Unit, AM))
      continue;
    ReportStale(J.getName());
    Stale.push_back(J.Key);
    Sound = false;
  }

  // A plugin's analysis is computed again from LLVM's, so those must be sound.
  if constexpr (std::is_same_v<UnitT, MachineFunction>)
    for (const Declaration *A : Results.Analyses)
      if (Sound && A->IsCurrent && holds(AM, Unit, A->Key) &&
          !compat::expiresByItself(AM, Unit, A->Key, PA) &&
          !A->IsCurrent(Unit, AM)) {
        if (claims<UnitT>(PA, A->Key))
          ReportStale(A->Name);
        else
          Out.report("never-expires", A->Name, Unit.getName(),
                     "outlives " + quote(Name) +
                         ", after which it differs when recomputed");
      }

  // Later passes are not to be blamed for this one's fault.
  for (AnalysisKey *Key : Stale)
    PA.abandon(Key);
}

template <typename UnitT>
void Watched<UnitT>::compareSets(UnitT &Unit, const PreservedAnalyses &PA) {
  SmallVector<std::string> OnlyTwin, OnlyLegacy;
  bool IsIR = std::is_same_v<UnitT, Function>;
  for (unsigned I :
       IsIR ? seq(shared::NumIR) : seq(shared::NumIR, shared::count())) {
    bool ByLegacy =
        Usage.getPreservesAll() || legacyNames(shared::legacyIDOf(I));
    if (claims<UnitT>(PA, shared::keyOf(I), shared::legacyIDOf(I)) != ByLegacy)
      (ByLegacy ? OnlyLegacy : OnlyTwin).push_back(quote(shared::nameOf(I)));
  }
  if constexpr (std::is_same_v<UnitT, MachineFunction>)
    for (const Declaration *A : Results.Analyses)
      if (A->LegacyID && !Usage.getPreservesAll() &&
          !legacyNames(A->LegacyID) && PA.getChecker(A->Key).preserved())
        OnlyTwin.push_back(quote(A->Name));
  if (!OnlyTwin.empty())
    report("preserved-sets", Unit,
           "the twin preserves " + join(OnlyTwin, ", ") +
               ", and the legacy pass does not");
  if (!OnlyLegacy.empty())
    report("preserved-sets", Unit,
           "the legacy pass preserves " + join(OnlyLegacy, ", ") +
               ", and the twin does not");
}

template <typename UnitT>
PreservedAnalyses Watched<UnitT>::run(UnitT &Unit, AnalysisManager<UnitT> &AM) {
  auto RunAndCompare = [&](PreservedAnalyses &PA) {
    uint64_t Before = fingerprint(Unit);
    PA = runTwin(Unit, AM);
    bool Changed = fingerprint(Unit) != Before;
    // For a hand-made twin, all() is also how to say setPreservesAll().
    if (Changed && PA.areAllPreserved() &&
        (!Usage.getPreservesAll() || asLegacyFace(Legacy)))
      report("unreported-change", Unit,
             Twine("changed the ") +
                 (std::is_same_v<UnitT, Module> ? "module" : "function") +
                 ", and reported no change");
    return Changed;
  };

  PreservedAnalyses PA;
  if constexpr (std::is_same_v<UnitT, Module>) {
    checkFunctionClaims(
        Unit,
        AM.template getResult<FunctionAnalysisManagerModuleProxy>(Unit)
            .getManager(),
        [&]() -> const PreservedAnalyses & {
          RunAndCompare(PA);
          return PA;
        },
        [&](Function &F, StringRef Analysis) {
          Out.report("stale-analysis", Name, F.getName(),
                     describeStale(Analysis));
        });
    if (IsAdded && !asLegacyFace(Legacy) && compat::freesMachineCode(PA) &&
        any_of(Unit,
               [&](Function &F) { return State.MMI.getMachineFunction(F); })) {
      report("frees-machine-code", Unit,
             "the twin does not preserve the functions' analyses, and machine "
             "code is one");
      PA = PreservedAnalyses::all();
    }
  } else {
    // GlobalISel can give up before it has made a block.
    if (Unit.empty())
      return runTwin(Unit, AM);
    Start Found = prepare(Unit, AM);
    std::vector<int> Numbers = listNumbers(Unit);
    bool Changed = RunAndCompare(PA);
    if (Changed && !PA.areAllPreserved())
      compareSets(Unit, PA);
    if (!Changed && listNumbers(Unit) == Numbers)
      return PA;
    // What it could not see it could not update.
    for (const StaleTest<UnitT> *J : Unseen)
      PA.abandon(J->Key);
    checkResults(Unit, AM, PA, Found);
    for (const StaleTest<UnitT> &J : getStaleTests<UnitT>())
      if (mayLookFor(J))
        Given.Optional.insert(J.getName().str());
  }
  return PA;
}

namespace passport {

template <typename UnitT>
StepPass<UnitT> checkClaims(RunState &State, Findings &Out,
                            ResultChecks &Results, Arrangement &Given,
                            const Step &Planned, Pass &Legacy,
                            StepPass<UnitT> Twin) {
  const Registry::PassEntry *Entry =
      State.Extensions.findPass(Legacy.getPassID());
  if (Entry && Entry->Declared->AddTwin) {
    std::string OfTwin = ::toString(Entry->Declared->Needs);
    std::string OfLegacy = ::toString(
        compat::propertiesOf(static_cast<MachineFunctionPass &>(Legacy)).Needs);
    if (OfTwin != OfLegacy)
      Out.report("required-properties", Planned.Name, "",
                 "the legacy pass requires the properties " + OfLegacy +
                     ", and the twin " + OfTwin);
  }
  return std::make_unique<Watched<UnitT>>(State, Out, Results, Given, Planned,
                                          Legacy, std::move(Twin));
}

template StepPass<Module> checkClaims(RunState &, Findings &, ResultChecks &,
                                      Arrangement &, const Step &, Pass &,
                                      StepPass<Module>);
template StepPass<Function> checkClaims(RunState &, Findings &, ResultChecks &,
                                        Arrangement &, const Step &, Pass &,
                                        StepPass<Function>);
template StepPass<MachineFunction> checkClaims(RunState &, Findings &,
                                               ResultChecks &, Arrangement &,
                                               const Step &, Pass &,
                                               StepPass<MachineFunction>);

} // namespace passport
