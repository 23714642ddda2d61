#include "Check/Checker.h"
#include "Check/Fingerprint.h"
#include "Check/Staleness.h"
#include "Compat/LegacySchedule.h"
#include "NewPM/TwinTable.h"
#include "Port/AnalysisRegistration.h"
#include "Support/Diagnostics.h"
#include "Support/JSON.h"
#include "Support/OutputFile.h"
#include "llvm/PassInfo.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace passport;
using passport::detail::Declaration;

template <typename UnitT>
static bool claims(const PreservedAnalyses &PA, AnalysisKey *Key,
                   bool NeedsOnlyCFG) {
  auto Says = PA.getChecker(Key);
  return Says.preserved() ||
         Says.template preservedSet<AllAnalysesOn<UnitT>>() ||
         (NeedsOnlyCFG && Says.template preservedSet<CFGAnalyses>());
}

static bool holds(MachineFunctionAnalysisManager &AM, MachineFunction &MF,
                  AnalysisKey *Key) {
  bool Found = false;
  compat::forEachResult(AM, MF, [&](AnalysisKey *K) { Found |= K == Key; });
  return Found;
}

static std::string toString(const MachineFunctionProperties &Properties) {
  std::string Text;
  raw_string_ostream OS(Text);
  Properties.print(OS);
  return Text;
}

template <typename UnitT>
class Checker::Watched final : public compat::WrappingPass<UnitT> {
public:
  Watched(Checker &Owner, const Step &Planned, Pass &Legacy,
          StepPass<UnitT> Twin)
      : compat::WrappingPass<UnitT>(std::move(Twin)), Owner(Owner),
        Name(Planned.Name), Legacy(Legacy),
        Results(Owner.State.getResults<UnitT>()) {
    AnalysisUsage AU;
    Legacy.getAnalysisUsage(AU);
    shared::forEach(Mine & ((1U << shared::count()) - 1), [&](unsigned I) {
      if (AU.getPreservesAll() ||
          is_contained(AU.getPreservedSet(), shared::legacyIDOf(I)))
        LegacyKeeps |= 1U << I;
    });
  }

  PreservedAnalyses run(UnitT &Unit, AnalysisManager<UnitT> &AM) override {
    // A false claim shows only on a result that is there to go stale.
    shared::forEach(LegacyKeeps & getJudgedCFGAnalyses(),
                    [&](unsigned I) { shared::compute(I, Unit, AM); });
    shared::Set WasStale = findStale(Unit, AM, Results.getShared(Unit));
    uint64_t Before = fingerprint(Unit);
    PreservedAnalyses PA = runInner(Unit, AM);
    bool Changed = fingerprint(Unit) != Before;
    if (Changed && PA.areAllPreserved())
      report("unreported-change", Unit,
             "changed the function, and reported no change");
    if (Changed)
      checkClaims(Unit, AM, PA, WasStale);
    return PA;
  }

private:
  static constexpr bool IsIR = std::is_same_v<UnitT, Function>;
  static constexpr shared::Set Mine = IsIR ? shared::IR : ~shared::IR;

  void report(StringRef Kind, UnitT &Unit, const Twine &Message) {
    Owner.report(Kind, Name, Unit.getName(), Message);
  }

  static shared::Set findStale(UnitT &Unit, AnalysisManager<UnitT> &AM,
                               shared::Set Among) {
    shared::Set Stale = 0;
    shared::forEach(Among, [&](unsigned I) {
      Stale |= shared::Set(isStale(I, Unit, AM)) << I;
    });
    return Stale;
  }

  PreservedAnalyses runInner(Function &F, FunctionAnalysisManager &AM) {
    return this->Inner->run(F, AM);
  }
  PreservedAnalyses runInner(MachineFunction &MF,
                             MachineFunctionAnalysisManager &AM);
  void checkClaims(UnitT &Unit, AnalysisManager<UnitT> &AM,
                   PreservedAnalyses &PA, shared::Set WasStale);

  Checker &Owner;
  StringRef Name;
  Pass &Legacy;
  ResultTracker<UnitT> &Results;
  shared::Set LegacyKeeps = 0;
};

template <typename UnitT>
PreservedAnalyses
Checker::Watched<UnitT>::runInner(MachineFunction &MF,
                                  MachineFunctionAnalysisManager &AM) {
  // The step has cleared what the legacy pass clears. Put that back, to see
  // what the twin does unaided.
  compat::PropertyChanges Wanted =
      compat::propertiesOf(static_cast<MachineFunctionPass &>(Legacy));
  MachineFunctionProperties &Now = MF.getProperties();
  Now = Owner.State.PropertiesAtStart;
  PreservedAnalyses PA = this->Inner->run(MF, AM);

  // What the pass asked for may be dropped as soon as it returns.
  Owner.findPointers(MF);

  const MachineFunctionProperties Got = Now;
  Now.reset(Wanted.Clears).set(Wanted.Sets);
  if (toString(Got) != toString(Now))
    report("properties", MF,
           "the twin leaves the properties [" + toString(Got) +
               "], and the legacy pass [" + toString(Now) + "]");
  return PA;
}

template <typename UnitT>
void Checker::Watched<UnitT>::checkClaims(UnitT &Unit,
                                          AnalysisManager<UnitT> &AM,
                                          PreservedAnalyses &PA,
                                          shared::Set WasStale) {
  auto ReportStale = [&](StringRef Analysis) {
    report("stale-analysis", Unit,
           "claims to preserve " + quote(Analysis) +
               ", which differs when recomputed");
  };
  shared::Set Claimed = 0;
  shared::forEach(Mine & ((1U << shared::count()) - 1), [&](unsigned I) {
    if (claims<UnitT>(PA, shared::keyOf(I), shared::needsOnlyCFG(I)))
      Claimed |= 1U << I;
  });
  shared::Set Stale =
      findStale(Unit, AM, Results.getShared(Unit) & Claimed & ~WasStale);
  shared::forEach(Stale, [&](unsigned I) { ReportStale(shared::nameOf(I)); });

  auto ReportUnlike = [&](shared::Set Members, StringRef Who, StringRef Not) {
    SmallVector<std::string> Names;
    shared::forEach(Members, [&](unsigned I) {
      Names.push_back(quote(shared::nameOf(I)));
    });
    if (Members && !PA.areAllPreserved())
      report("preserved-sets", Unit,
             Who + " preserves " + join(Names, ", ") + ", and " + Not +
                 " does not");
  };
  ReportUnlike(Claimed & ~LegacyKeeps, "the twin", "the legacy pass");
  ReportUnlike(LegacyKeeps & ~Claimed, "the legacy pass", "the twin");

  // A plugin's analysis is computed again from LLVM's, so those must be sound.
  if constexpr (!IsIR)
    for (const Declaration *A : Owner.Analyses)
      if (!Stale && A->IsCurrent && holds(AM, Unit, A->Key) &&
          claims<UnitT>(PA, A->Key, /*NeedsOnlyCFG=*/false) &&
          !A->IsCurrent(Unit, AM))
        ReportStale(A->Name);

  // Later passes are not to be blamed for this one's fault.
  shared::forEach(Stale, [&](unsigned I) { PA.abandon(shared::keyOf(I)); });
}

Checker::Checker(RunState &State, const Schedule &Planned)
    : State(State), Analyses(listAnalyses(State.Extensions)) {
  checkRepeats(Planned.Steps);
  checkDeclarations();
  countAnalyses();
  if (Analyses.empty() || State.Opts.CheckPasses.empty())
    return;
  State.PIC.registerAfterPassCallback(
      [this](StringRef, Any Unit, const PreservedAnalyses &) {
        if (const auto *const *MF = any_cast<const MachineFunction *>(&Unit))
          checkPointers(const_cast<MachineFunction &>(**MF));
      });
}

bool Checker::isChosen(StringRef Name) const {
  return is_contained(State.Opts.CheckPasses, Name) ||
         is_contained(State.Opts.CheckPasses, "all") ||
         (is_contained(State.Opts.CheckPasses, "added") &&
          any_of(State.Extensions.passes(), [&](const Registry::PassEntry &P) {
            return P.Declared->Name == Name;
          }));
}

template <typename UnitT>
StepPass<UnitT> Checker::watchIfChosen(const Step &Planned, Pass &Legacy,
                                       StepPass<UnitT> Twin) {
  if (!isChosen(Planned.Name))
    return Twin;
  const passport::Twin *Entry = findTwin(Planned.Name);
  Optional[Planned.Name] = Entry && Entry->has(passport::Twin::KnowsOptNone)
                               ? json::Value(nullptr)
                               : json::Value(!Twin->isRequired());
  return std::make_unique<Watched<UnitT>>(*this, Planned, Legacy,
                                          std::move(Twin));
}

StepPass<Function> Checker::watch(const Step &Planned, Pass &Legacy,
                                  StepPass<Function> Twin) {
  return watchIfChosen<Function>(Planned, Legacy, std::move(Twin));
}

StepPass<MachineFunction> Checker::watch(const Step &Planned, Pass &Legacy,
                                         StepPass<MachineFunction> Twin) {
  return watchIfChosen<MachineFunction>(Planned, Legacy, std::move(Twin));
}

void Checker::report(StringRef Kind, StringRef Pass, StringRef Function,
                     const Twine &Message) {
  if (!Reported.insert((Pass + ":" + Message).str()).second)
    return;
  // At once, since a faulty pass may well crash a later one.
  if (Error E =
          appendRecord(State.Opts.CheckFile,
                       json::Object{{"kind", Kind},
                                    {"pass", toJSONText(Pass)},
                                    {"function", toJSONText(Function)},
                                    {"message", toJSONText(Message.str())}}))
    State.fail(std::move(E));
}

void Checker::checkRepeats(const Plan &Steps) {
  // Passes that change nothing, such as verifiers, may come in between.
  const Step *Last = nullptr;
  for (const Step &S : Steps) {
    if (Last && Last->Name == S.Name && S.HasOwnTwin && isChosen(S.Name))
      report("scheduled-twice", S.Name, "", "is scheduled twice in a row");
    if (!S.IsAnalysis && (S.HasOwnTwin || !S.PreservesAll))
      Last = &S;
  }
  StringSet<> Places;
  for (const auto &[Declared, Where, Body] : State.Extensions.passes())
    if (!Places
             .insert(formatv("{0} {1} {2} {3}", Declared->Name, int(Where.Is),
                             Where.Pass, Where.Instance.value_or(0))
                         .str())
             .second &&
        isChosen(Declared->Name))
      report("scheduled-twice", Declared->Name, "",
             "is added twice at the same position");
}

void Checker::checkDeclarations() {
  for (const Registry::PassEntry &Entry : State.Extensions.passes()) {
    const Declaration &D = *Entry.Declared;
    auto Keeps = [&](const Declaration &A) {
      const PassInfo *Info = Pass::lookupPassInfo(A.LegacyID);
      return D.PreservesAll || is_contained(D.Preserves, &A) || !A.Key ||
             A.Is == Declaration::Kind::Provider ||
             (D.PreservesCFG && Info && Info->isCFGOnlyPass());
    };
    for (const Declaration *Kept : D.Preserves)
      for (const Declaration *Source : Kept->Requires)
        if (isChosen(D.Name) && !Keeps(*Source))
          report("dangling-result", D.Name, "",
                 "preserves " + quote(Kept->Name) + ", but not " +
                     quote(Source->Name) + ", which that may point to");
  }
}

void Checker::countAnalyses() {
  State.PIC.registerAfterAnalysisCallback([this](StringRef Class, const Any &) {
    StringRef Name = State.PIC.getPassNameForClassName(Class);
    for (unsigned I : seq(shared::count()))
      if (shared::classNameOf(I) == Class)
        Name = shared::nameOf(I);
    if (!Class.contains("Proxy") && Name != "pass-instrumentation")
      ++Computed[Name.empty() ? Class : Name];
  });
  State.PIC.registerBeforeNonSkippedPassCallback(
      [this](StringRef Name, const Any &) {
        if (!Name.consume_front("legacy<") || !Name.consume_back(">"))
          return;
        if (const PassInfo *Info = Pass::lookupPassInfo(Name);
            Info && Info->isAnalysis() && !findTwin(Name))
          ++Computed[Name];
      });
}

/// Looks through hand-made results for the addresses of other results.
void Checker::findPointers(MachineFunction &MF) {
  MachineFunctionAnalysisManager &AM = State.MFAM;
  SmallDenseMap<const void *, std::pair<AnalysisKey *, StringRef>> Targets;
  for (unsigned I : seq(shared::NumIR, shared::count()))
    if (holds(AM, MF, shared::keyOf(I)))
      Targets[shared::compute(I, MF, AM)] = {shared::keyOf(I),
                                             shared::nameOf(I)};
  auto Held = make_filter_range(
      Analyses, [&](const Declaration *A) { return holds(AM, MF, A->Key); });
  for (const Declaration *A : Held)
    Targets[A->FromManager(MF, AM)] = {A->Key, A->Name};

  Pointers.clear();
  for (const Declaration *A : Held)
    for (const void *Word :
         ArrayRef(static_cast<void *const *>(A->FromManager(MF, AM)),
                  A->ResultSize / sizeof(void *)))
      if (auto Found = Targets.find(Word); Found != Targets.end())
        Pointers.push_back({A, Found->second.first, Found->second.second});
}

void Checker::checkPointers(MachineFunction &MF) {
  for (const Pointer &P : Pointers)
    if (holds(State.MFAM, MF, P.From->Key) && !holds(State.MFAM, MF, P.To))
      report("dangling-result", P.From->Name, MF.getName(),
             "outlives " + quote(P.ToName) +
                 ", which it points to; its invalidate() must ask about that");
  findPointers(MF);
}

Error Checker::finish() {
  for (unsigned I : seq(shared::count()))
    if (auto Found = Computed.find(shared::nameOf(I)); Found != Computed.end())
      Found->second -=
          (I < shared::NumIR
               ? State.getResults<Function>().Spares.getReuses()
               : State.getResults<MachineFunction>().Spares.getReuses())
              .lookup(shared::classNameOf(I));
  json::Object Counts;
  for (const auto &[Name, Count] : Computed)
    Counts[toJSONText(Name)] = Count;
  return appendRecord(State.Opts.CheckFile,
                      json::Object{{"optional", std::move(Optional)},
                                   {"computed", std::move(Counts)}});
}
