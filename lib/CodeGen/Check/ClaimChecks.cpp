#include "Check/ClaimChecks.h"
#include "Check/Fingerprint.h"
#include "Check/Staleness.h"
#include "Compat/LegacySchedule.h"
#include "Compat/ResultProbes.h"
#include "Port/DeclaredPass.h"
#include "Support/Diagnostics.h"
#include "llvm/IR/Dominators.h"
#include "llvm/PassInfo.h"

using namespace llvm;
using namespace passport;

using passport::compat::holds;
using passport::detail::Declaration;

template <typename UnitT>
static bool claims(const PreservedAnalyses &PA, AnalysisKey *Key,
                   AnalysisID LegacyID = nullptr) {
  auto Says = PA.getChecker(Key);
  const PassInfo *Info = LegacyID ? Pass::lookupPassInfo(LegacyID) : nullptr;
  return Says.preserved() ||
         Says.template preservedSet<AllAnalysesOn<UnitT>>() ||
         (Info && Info->isCFGOnlyPass() &&
          Says.template preservedSet<CFGAnalyses>());
}

static std::string toString(const MachineFunctionProperties &Properties) {
  std::string Text;
  raw_string_ostream OS(Text);
  Properties.print(OS);
  return "[" + Text + "]";
}

namespace {

template <typename UnitT>
class Watched final : public compat::WrappingPass<UnitT> {
public:
  Watched(RunState &State, Findings &Out, ResultChecks &Results,
          const Step &Planned, Pass &Legacy, StepPass<UnitT> Twin)
      : compat::WrappingPass<UnitT>(std::move(Twin)), State(State), Out(Out),
        Results(Results), Name(Planned.Name), Legacy(Legacy) {
    Legacy.getAnalysisUsage(Usage);
  }

  PreservedAnalyses run(UnitT &Unit, AnalysisManager<UnitT> &AM) override;

private:
  using Judges = SmallVector<const Judge<UnitT> *>;

  void report(StringRef Kind, UnitT &Unit, const Twine &Message) {
    Out.report(Kind, Name, std::is_same_v<UnitT, Module> ? "" : Unit.getName(),
               Message);
  }
  bool legacyNames(AnalysisID ID) const {
    return is_contained(Usage.getPreservedSet(), ID);
  }

  Judges prepare(UnitT &Unit, AnalysisManager<UnitT> &AM);
  PreservedAnalyses runTwin(UnitT &Unit, AnalysisManager<UnitT> &AM);
  void checkResults(UnitT &Unit, AnalysisManager<UnitT> &AM,
                    PreservedAnalyses &PA, const Judges &WereStale);
  void compareSets(UnitT &Unit, const PreservedAnalyses &PA);

  RunState &State;
  Findings &Out;
  ResultChecks &Results;
  StringRef Name;
  Pass &Legacy;
  AnalysisUsage Usage;
};

} // namespace

/// Returns the results that are wrong already, which are not this pass's fault.
template <typename UnitT>
auto Watched<UnitT>::prepare(UnitT &Unit, AnalysisManager<UnitT> &AM)
    -> Judges {
  Judges Stale;
  for (const Judge<UnitT> &J : getJudges<UnitT>()) {
    // "Preserves the CFG" names more than control flow to the legacy manager.
    const PassInfo *Info = Pass::lookupPassInfo(J.LegacyID);
    bool IsNamed = legacyNames(J.LegacyID) && !(Info && Info->isCFGOnlyPass());
    if (holds(AM, Unit, J.Key) && J.IsStale(Unit, AM))
      Stale.push_back(&J);
    // What is computed from a wrong result would be wrong too.
    else if (J.Prepare && Stale.empty() && (J.IsAboutCFG || IsNamed))
      J.Prepare(Unit, AM);
  }
  return Stale;
}

template <typename UnitT>
PreservedAnalyses Watched<UnitT>::runTwin(UnitT &Unit,
                                          AnalysisManager<UnitT> &AM) {
  return this->Inner->run(Unit, AM);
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
  PreservedAnalyses PA = Inner->run(MF, AM);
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
                                  PreservedAnalyses &PA,
                                  const Judges &WereStale) {
  auto ReportStale = [&](StringRef Analysis) {
    report("stale-analysis", Unit,
           "claims to preserve " + quote(Analysis) +
               ", which differs when recomputed");
  };
  SmallVector<AnalysisKey *> Stale;
  bool Sound = WereStale.empty();
  for (const Judge<UnitT> &J : getJudges<UnitT>()) {
    if (!holds(AM, Unit, J.Key) || is_contained(WereStale, &J) ||
        !claims<UnitT>(PA, J.Key, J.LegacyID) || !J.IsStale(Unit, AM))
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
    RunAndCompare(PA);
  } else {
    // GlobalISel can give up before it has made a block.
    if (Unit.empty())
      return runTwin(Unit, AM);
    Judges WereStale = prepare(Unit, AM);
    unsigned Epoch = Unit.getBlockNumberEpoch();
    bool Changed = RunAndCompare(PA);
    if (Changed && !PA.areAllPreserved())
      compareSets(Unit, PA);
    if (Changed || Unit.getBlockNumberEpoch() != Epoch)
      checkResults(Unit, AM, PA, WereStale);
  }
  return PA;
}

namespace passport {

template <typename UnitT>
StepPass<UnitT> checkClaims(RunState &State, Findings &Out,
                            ResultChecks &Results, const Step &Planned,
                            Pass &Legacy, StepPass<UnitT> Twin) {
  const Registry::PassEntry *Entry =
      State.Extensions.findPass(Legacy.getPassID());
  if (Entry && Entry->Declared->AddTwin && Entry->Declared->isFull()) {
    std::string OfTwin = ::toString(Entry->Declared->Needs);
    std::string OfLegacy = ::toString(
        compat::propertiesOf(static_cast<MachineFunctionPass &>(Legacy)).Needs);
    if (OfTwin != OfLegacy)
      Out.report("required-properties", Planned.Name, "",
                 "the legacy pass requires the properties " + OfLegacy +
                     ", and the twin " + OfTwin);
  }
  return std::make_unique<Watched<UnitT>>(State, Out, Results, Planned, Legacy,
                                          std::move(Twin));
}

template StepPass<Module> checkClaims(RunState &, Findings &, ResultChecks &,
                                      const Step &, Pass &, StepPass<Module>);
template StepPass<Function> checkClaims(RunState &, Findings &, ResultChecks &,
                                        const Step &, Pass &,
                                        StepPass<Function>);
template StepPass<MachineFunction> checkClaims(RunState &, Findings &,
                                               ResultChecks &, const Step &,
                                               Pass &,
                                               StepPass<MachineFunction>);

} // namespace passport
