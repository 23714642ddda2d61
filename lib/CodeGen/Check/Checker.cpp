#include "Check/Checker.h"
#include "Check/ClaimChecks.h"
#include "Check/Inspector.h"
#include "NewPM/TwinTable.h"
#include "Support/Diagnostics.h"
#include "Support/JSON.h"
#include "Support/OutputFile.h"
#include "llvm/PassInfo.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace passport;

using passport::detail::Declaration;

Checker::Checker(RunState &State, const Schedule &Planned)
    : State(State), Out(State), Analyses{State.Opts.CheckWithout} {
  countAnalyses();
  if (!State.checksClaims()) {
    Requests.emplace(State, Planned, Out,
                     State.Opts.CheckMode == "empty-cache");
    return;
  }
  ResultChecks &Checks = Results.emplace(State, Out);
  checkRepeats(Planned.Steps);
  checkDeclarations();
  if (Checks.Analyses.empty())
    return;
  State.PIC.registerAfterPassCallback(
      [&Checks](StringRef, Any Unit, const PreservedAnalyses &) {
        if (const auto *const *MF = any_cast<const MachineFunction *>(&Unit))
          Checks.afterInvalidation(const_cast<MachineFunction &>(**MF));
      });
}

bool Checker::isChosen(StringRef Name) const {
  return passport::isChosen(State.Opts.CheckPasses, Name, State.Extensions);
}

template <typename UnitT>
StepPass<UnitT> Checker::watchIfChosen(const Step &Planned, Pass &Legacy,
                                       StepPass<UnitT> Twin) {
  if (!isChosen(Planned.Name))
    return Twin;
  constexpr bool OnModule = std::is_same_v<UnitT, Module>;
  const passport::Twin *Entry = findTwin(Planned.Name);
  Optional[Planned.Name] =
      OnModule || (Entry && Entry->has(passport::Twin::KnowsOptNone))
          ? json::Value(nullptr)
          : json::Value(!Twin->isRequired());
  if (Results)
    return checkClaims(State, Out, *Results, Analyses, Planned, Legacy,
                       std::move(Twin));
  if constexpr (!OnModule)
    if (Requests)
      return Requests->watch(Planned, Legacy, std::move(Twin));
  return Twin;
}

void Checker::watch(const Step &Planned, Pass &Legacy, AnyTwin Twin) {
  std::visit(
      [&](auto *Own) {
        *Own = watchIfChosen(Planned, Legacy, std::move(*Own));
      },
      Twin);
}

void Checker::checkRepeats(const Plan &Steps) {
  // Passes that change nothing, such as verifiers, may come in between.
  const Step *Last = nullptr;
  for (const Step &S : Steps) {
    if (Last && Last->Name == S.Name && S.HasOwnTwin && isChosen(S.Name))
      Out.report("scheduled-twice", S.Name, "", "is scheduled twice in a row");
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
      Out.report("scheduled-twice", Declared->Name, "",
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
          Out.report("dangling-result", D.Name, "",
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
  return appendRecord(
      State.Opts.CheckFile,
      json::Object{
          {"optional", std::move(Optional)},
          {"computed", std::move(Counts)},
          {"looked_for", json::Array(Analyses.Optional)},
          {"runs", Requests ? std::move(Requests->Runs) : json::Array()}});
}
