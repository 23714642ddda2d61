// Each step must find the shared analyses that its legacy pass would find, and
// no others. The plan gives it two sets: Sees, those that are at hand as it
// starts, and Keeps, those that outlive it. A third is known only as a function
// goes through: Omitted, those that the plan would hold, but that were not
// computed as all their users were idle. So before a step runs,
//
//   the manager holds Sees, less Omitted,
//
// and a pass that is not idle first has what it sees of Omitted computed. After
// the step, all but Keeps is dropped, whatever the pass says that it preserves.
// If it preserved less, the next step computes the loss again.

#include "NewPM/FunctionSteps.h"
#include "Compat/BlankDefinitions.h"
#include "Compat/ClosedGate.h"
#include "Compat/LegacySchedule.h"
#include "Compat/Release.h"
#include "NewPM/ChangeReports.h"
#include "NewPM/TwinTable.h"
#include "Support/Assert.h"
#include "Support/Diagnostics.h"
#include "llvm/CodeGen/StackProtector.h"

using namespace llvm;
using namespace passport;

static Function &functionOf(Function &F) { return F; }
static Function &functionOf(MachineFunction &MF) { return MF.getFunction(); }

static void preserve(PreservedAnalyses &PA, shared::Set Members) {
  shared::forEach(Members, [&](unsigned I) { PA.preserve(shared::keyOf(I)); });
}

namespace {

/// Runs a step between the plan's states before and after it.
template <typename UnitT> class PlannedStep : public compat::AnyPass<UnitT> {
public:
  PlannedStep(RunState &State, AnalysisLifetimes Given)
      : State(State), Lifetimes(std::move(Given)),
        Results(State.getResults<UnitT>()),
        Verifies(Lifetimes.Planned->Name == "verify") {
    if (Lifetimes.Planned->Is == Step::Kind::MachinePass)
      Properties = compat::propertiesOf(
          *static_cast<MachineFunctionPass *>(Lifetimes.Legacy));
  }

  PreservedAnalyses run(UnitT &Unit, AnalysisManager<UnitT> &AM) final {
    if (State.Failed)
      return PreservedAnalyses::all();
    PreservedAnalyses PA = Lifetimes.Idle.Tests.empty()
                               ? runFully(Unit, AM)
                               : runUnlessIdle(Unit, AM);
    if (State.Failed)
      return PA;
    Lifetimes.settleLegacy();
    State.Idle.Omitted &= Lifetimes.Keeps;
    followPlan(Unit, PA);
    return PA;
  }

  /// The plan has already left out what should not run.
  bool isRequired() const final { return true; }
  void printPipeline(raw_ostream &OS,
                     function_ref<StringRef(StringRef)>) override {
    OS << this->name();
  }

protected:
  static constexpr bool IsIR = std::is_same_v<UnitT, Function>;
  static constexpr shared::Set Mine = IsIR ? shared::IR : ~shared::IR;

  virtual PreservedAnalyses execute(UnitT &, AnalysisManager<UnitT> &) = 0;

  void compute(unsigned Shared, UnitT &Unit, AnalysisManager<UnitT> &AM) {
    if constexpr (IsIR)
      State.LentIR.takeBack(Unit);
    shared::compute(Shared, Unit, AM);
  }

  void drop(UnitT &Unit, shared::Set Members) {
    if (!(Results.getShared(Unit) & Members))
      return;
    if constexpr (IsIR)
      State.LentIR.takeBack(Unit);
    Results.drop(Unit, Members);
  }

  RunState &State;
  const AnalysisLifetimes Lifetimes;
  ResultTracker<UnitT> &Results;
  compat::PropertyChanges Properties;

private:
  PreservedAnalyses runFully(UnitT &Unit, AnalysisManager<UnitT> &AM);
  PreservedAnalyses runUnlessIdle(UnitT &Unit, AnalysisManager<UnitT> &AM);
  void recompute(UnitT &Unit, AnalysisManager<UnitT> &AM);
  void followPlan(UnitT &Unit, PreservedAnalyses &PA);

  const bool Verifies;
};

/// A step that does not call the legacy pass, and so must do for it what
/// MachineFunctionPass would have.
template <typename UnitT> class StandInStep : public PlannedStep<UnitT> {
public:
  using PlannedStep<UnitT>::PlannedStep;

protected:
  template <typename FnT> void standIn(UnitT &Unit, FnT Body) {
    auto Run = [&] {
      if constexpr (!PlannedStep<UnitT>::IsIR) {
        this->State.PropertiesAtStart = Unit.getProperties();
        Unit.getProperties().reset(this->Properties.Clears);
      }
      Body();
      if constexpr (!PlannedStep<UnitT>::IsIR)
        Unit.getProperties().set(this->Properties.Sets);
    };
    if (this->State.ReportsChanges)
      this->State.Sizes.reportChanges(*this->Lifetimes.Legacy, Unit, Run);
    else
      Run();
  }
};

template <typename UnitT> class NativeStep final : public StandInStep<UnitT> {
public:
  NativeStep(RunState &State, AnalysisLifetimes Lifetimes, StepPass<UnitT> Twin)
      : StandInStep<UnitT>(State, std::move(Lifetimes)), Twin(std::move(Twin)) {
    const passport::Twin *Entry = findTwin(this->Lifetimes.Planned->Name);
    Underclaims = Entry && Entry->has(passport::Twin::Underclaims);
  }

  StringRef name() const override { return Twin->name(); }
  void printPipeline(raw_ostream &OS,
                     function_ref<StringRef(StringRef)> MapName) override {
    Twin->printPipeline(OS, MapName);
  }

protected:
  PreservedAnalyses execute(UnitT &Unit, AnalysisManager<UnitT> &AM) override {
    this->State.LentIR.takeBack(functionOf(Unit));
    ++this->State.Counts.Native;
    this->State.LastTwin = this->Lifetimes.Planned->Name;
    PreservedAnalyses PA;
    this->standIn(Unit, [&] {
      PA = compat::isGateClosed(functionOf(Unit).getContext())
               ? PreservedAnalyses::all()
               : Twin->run(Unit, AM);
    });
    if (PlannedStep<UnitT>::IsIR && !PA.areAllPreserved())
      this->State.Idle.IsVerified = false;
    if (Underclaims)
      preserve(PA, this->Lifetimes.Keeps);
    return PA;
  }

private:
  StepPass<UnitT> Twin;
  bool Underclaims;
};

/// Computes a shared analysis where the legacy manager would. The place matters
/// because some analyses, such as live variables, also edit the code.
template <typename UnitT> class AnalysisStep final : public StandInStep<UnitT> {
public:
  AnalysisStep(RunState &State, AnalysisLifetimes Lifetimes)
      : StandInStep<UnitT>(State, std::move(Lifetimes)),
        Index(this->Lifetimes.Planned->Shared.value_or(0)),
        Name(this->Lifetimes.Planned->getRequiredName()) {}

  StringRef name() const override { return Name; }

protected:
  PreservedAnalyses execute(UnitT &Unit, AnalysisManager<UnitT> &AM) override {
    // Among machine passes the IR is fixed, and its analyses come on demand.
    shared::Set Bit = (1U << Index) & this->Mine;
    this->drop(Unit, Bit);
    if (Bit)
      this->standIn(Unit, [&] { this->compute(Index, Unit, AM); });
    return PreservedAnalyses::all();
  }

private:
  unsigned Index;
  std::string Name;
};

/// Calls a legacy pass, and lends it the shared analyses for that one call.
template <typename UnitT> class AdaptedStep final : public PlannedStep<UnitT> {
public:
  AdaptedStep(RunState &State, AnalysisLifetimes Lifetimes)
      : PlannedStep<UnitT>(State, std::move(Lifetimes)),
        Legacy(*static_cast<FunctionPass *>(this->Lifetimes.Legacy)),
        Manager(compat::managerOf(Legacy)),
        Name(this->Lifetimes.Planned->getAdaptedName()) {
    for (const AnalysisLifetimes::Loan &Loan : this->Lifetimes.Loans)
      if (Loan.Shared < shared::NumIR)
        IRWrappers[Loan.Shared] = Loan.Wrapper;
  }

  StringRef name() const override { return Name; }

protected:
  PreservedAnalyses execute(UnitT &Unit, AnalysisManager<UnitT> &AM) override;

private:
  /// Null if the analysis was left out.
  Pass *borrow(const AnalysisLifetimes::Loan &Loan, UnitT &Unit,
               AnalysisManager<UnitT> &AM);

  FunctionPass &Legacy;
  PMDataManager &Manager;
  std::string Name;
  Pass *IRWrappers[shared::NumIR] = {};
  std::unique_ptr<ReachingDefInfo> Blank;
};

} // namespace

template <typename UnitT>
PreservedAnalyses PlannedStep<UnitT>::runFully(UnitT &Unit,
                                               AnalysisManager<UnitT> &AM) {
  const Step &Planned = *Lifetimes.Planned;
  Idleness &Idle = State.Idle;
  Results.Spares.beginStep(/*MayChangeGraph=*/!Planned.Shared);
  if (Planned.Shared)
    Idle.Omitted &= ~(1U << *Planned.Shared);
  else if (Idle.Omitted && !Planned.IsAnalysis && !Lifetimes.Idle.TakesBlank)
    shared::forEach(std::exchange(Idle.Omitted, 0) & Lifetimes.Sees & Mine,
                    [&](unsigned I) { compute(I, Unit, AM); });
  if (Lifetimes.Sees & Mine & ~Idle.Omitted & ~Results.getShared(Unit))
    recompute(Unit, AM);
  if (State.Failed)
    return PreservedAnalyses::all();

  PASSPORT_ASSERT(
      !(Lifetimes.Sees & Mine & ~Idle.Omitted & ~Results.getShared(Unit)) &&
      "a step finds all that the legacy pass would");
  PASSPORT_ASSERT(!(Results.getShared(Unit) & Idle.Omitted) &&
                  "what was left out is not held");
  PassManagerPrettyStackEntry Trace(Lifetimes.Legacy, functionOf(Unit));
  PreservedAnalyses PA = execute(Unit, AM);
  if (!Lifetimes.Idle.IsPure)
    Idle.forget();
  if constexpr (IsIR)
    Idle.IsVerified |= Verifies;
  return PA;
}

template <typename UnitT>
PreservedAnalyses
PlannedStep<UnitT>::runUnlessIdle(UnitT &Unit, AnalysisManager<UnitT> &AM) {
  const Step &Planned = *Lifetimes.Planned;
  IdleSubject Subject{functionOf(Unit), nullptr, State.FAM,
                      State.Idle.IsVerified};
  if constexpr (!IsIR)
    Subject.Code = &Unit;
  if (!State.Idle.holds(Lifetimes.Idle, Subject))
    return runFully(Unit, AM);
  ++(Planned.IsAnalysis ? State.Counts.IdleAnalyses : State.Counts.IdlePasses);

  if constexpr (!IsIR)
    Unit.getProperties().reset(Properties.Clears).set(Properties.Sets);
  if (State.Saving.Idle == IdleMode::Check) {
    uint64_t Before = State.Saving.Fingerprint(Subject);
    PreservedAnalyses PA = runFully(Unit, AM);
    if (State.Saving.Fingerprint(Subject) != Before)
      State.fail(createStringError(quote(Planned.Name) + " changed function " +
                                   quote(Unit.getName()) + ", though " +
                                   Lifetimes.Idle.Reason));
    return PA;
  }
  if (State.Opts.Explain)
    explain(Planned.Name, "left out of " + quote(Unit.getName()),
            Planned.IsAnalysis ? "no pass that would use it can act"
                               : Lifetimes.Idle.Reason);
  if (Planned.Shared) {
    drop(Unit, 1U << *Planned.Shared);
    State.Idle.Omitted |= 1U << *Planned.Shared;
  }
  return PreservedAnalyses::all();
}

// A twin preserved less than its legacy pass does.
template <typename UnitT>
void PlannedStep<UnitT>::recompute(UnitT &Unit, AnalysisManager<UnitT> &AM) {
  shared::Set Needed = Lifetimes.Sees & Mine;
  // Those that come later may point into what was lost.
  unsigned First = countr_zero(Needed & ~Results.getShared(Unit));
  shared::Set Stale = Needed & (~0U << First);
  if (Stale & shared::irreplaceable())
    return State.fail(createStringError(
        "the native twin of " + quote(State.LastTwin) +
        " invalidated the register allocator's state in function " +
        quote(Unit.getName()) + "; run it with -passport-legacy"));
  drop(Unit, Stale);
  shared::forEach(Needed, [&](unsigned I) { compute(I, Unit, AM); });
}

template <typename UnitT>
void PlannedStep<UnitT>::followPlan(UnitT &Unit, PreservedAnalyses &PA) {
  shared::Set Held = Results.getShared(Unit);
  shared::Set Expired = Held & ~Lifetimes.Keeps;
  bool Others = Results.hasOthers(Unit);
  // With nothing that could go stale, spare the manager its walk.
  if (!Held && !Others) {
    if (!PA.areAllPreserved())
      PA = PreservedAnalyses::all();
    return;
  }
  if (!Expired && !(IsIR && Others) && PA.areAllPreserved())
    return;

  if constexpr (IsIR)
    State.LentIR.takeBack(Unit);
  Results.Spares.collect(Unit, Expired);
  if constexpr (IsIR) {
    // The legacy schedule would compute the others afresh for their next user.
    PreservedAnalyses Kept;
    Kept.preserve<SSPLayoutAnalysis>();
    shared::forEach(Held & ~Expired, [&](unsigned I) {
      auto Checker = PA.getChecker(shared::keyOf(I));
      if (Checker.preserved() || Checker.template preservedSet<CFGAnalyses>() ||
          Checker.template preservedSet<AllAnalysesOn<Function>>())
        Kept.preserve(shared::keyOf(I));
    });
    PA = std::move(Kept);
  } else if (State.DropsQuietly && !Others && Results.canClear(Unit, Expired) &&
             Results.survive(Held & ~Expired & ~Lifetimes.KeepsHidden, PA)) {
    // Only what the plan ends is lost, so no result need be asked.
    if (State.Saving.Idle != IdleMode::Check)
      Results.clear(Unit, Expired);
    else if (!Results.dropAlone(Unit, Expired))
      State.fail(createStringError("in function " + quote(Unit.getName()) +
                                   ", a result depends on one that ends with " +
                                   quote(Lifetimes.Planned->Name)));
    if (!PA.areAllPreserved())
      PA = PreservedAnalyses::all();
    return;
  } else {
    shared::forEach(Expired, [&](unsigned I) { PA.abandon(shared::keyOf(I)); });
    preserve(PA, Lifetimes.KeepsHidden);
  }
  Results.forget();
}

template <typename UnitT>
Pass *AdaptedStep<UnitT>::borrow(const AnalysisLifetimes::Loan &Loan,
                                 UnitT &Unit, AnalysisManager<UnitT> &AM) {
  bool IsOmitted = this->State.Idle.Omitted & (1U << Loan.Shared);
  if constexpr (!PlannedStep<UnitT>::IsIR) {
    if (Loan.Shared >= shared::NumIR) {
      void *&Result = this->State.Loans[Loan.Shared];
      if (!IsOmitted)
        Result = shared::compute(Loan.Shared, Unit, AM);
      else if (Loan.Wrapper->getPassID() == &ReachingDefInfoWrapperPass::ID)
        Result = (Blank = compat::makeBlankDefinitions(Unit)).get();
      else
        return nullptr;
      return shared::lend(Loan.Shared, *Loan.Wrapper, Result);
    }
  }
  return IsOmitted ? nullptr : Loan.Wrapper;
}

template <typename UnitT>
PreservedAnalyses AdaptedStep<UnitT>::execute(UnitT &Unit,
                                              AnalysisManager<UnitT> &AM) {
  RunState &State = this->State;
  const AnalysisLifetimes &Lifetimes = this->Lifetimes;
  Function &F = functionOf(Unit);
  State.Counts.Adapted += !Lifetimes.Planned->IsAnalysis;

  State.LentIR.lend(Lifetimes.Sees & shared::IR & ~State.Idle.Omitted,
                    IRWrappers, F);
  auto &Visible = *Manager.getAvailableAnalysis();
  for (const AnalysisLifetimes::Loan &Loan : reverse(Lifetimes.Loans))
    if (Pass *Wrapper = borrow(Loan, Unit, AM))
      Visible[Loan.Wrapper->getPassID()] = Wrapper;
  // A resolver answers with the first binding that it was ever given.
  Legacy.getResolver()->clearAnalysisImpls();
  Manager.initializeAnalysisImpl(&Legacy);

  if (PlannedStep<UnitT>::IsIR && State.ReportsChanges)
    State.Sizes.reportChanges(Legacy, F, [&] { Legacy.runOnFunction(F); });
  else if (State.ReportsChanges)
    compat::printChanges(Legacy, F, [&] { Legacy.runOnFunction(F); });
  else if (Legacy.runOnFunction(F))
    State.Idle.IsVerified = false;

  for (const AnalysisLifetimes::Loan &Loan : Lifetimes.Loans)
    Visible.erase(Loan.Wrapper->getPassID());
  Blank.reset();

  // Legacy machine passes often misreport whether they changed anything, which
  // their own manager's fixed schedule forgives. So that result is not used.
  if (Lifetimes.Planned->PreservesAll || !this->Results.hasOthers(Unit))
    return PreservedAnalyses::all();
  PreservedAnalyses PA;
  preserve(PA, Lifetimes.Keeps);
  return PA;
}

template <typename UnitT>
StepPass<UnitT> passport::makeStep(RunState &State, AnalysisLifetimes Lifetimes,
                                   StepPass<UnitT> Twin) {
  PASSPORT_ASSERT(!(Twin && Lifetimes.Planned->Shared) &&
                  "an analysis has no twin");
  if (Twin)
    return std::make_unique<NativeStep<UnitT>>(State, std::move(Lifetimes),
                                               std::move(Twin));
  if (Lifetimes.Planned->Shared)
    return std::make_unique<AnalysisStep<UnitT>>(State, std::move(Lifetimes));
  return std::make_unique<AdaptedStep<UnitT>>(State, std::move(Lifetimes));
}

template StepPass<Function> passport::makeStep(RunState &, AnalysisLifetimes,
                                               StepPass<Function>);
template StepPass<MachineFunction>
passport::makeStep(RunState &, AnalysisLifetimes, StepPass<MachineFunction>);
