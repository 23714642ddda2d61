// Makes a new-PM pass of each step. The plan nests as the legacy managers did,
// and so does the result: the module, perhaps its call graph, each function,
// and its machine code. A step's side depends on the kind of function, so a
// group's passes are made when the first function of each kind arrives.

#include "NewPM/PlanBuilder.h"
#include "Compat/LegacySchedule.h"
#include "NewPM/Adaptors.h"
#include "NewPM/TwinFactory.h"
#include "Support/Diagnostics.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Analysis/ProfileSummaryInfo.h"
#include "llvm/Analysis/RuntimeLibcallInfo.h"
#include "llvm/CodeGen/GCMetadata.h"
#include "llvm/CodeGen/LibcallLoweringInfo.h"
#include "llvm/CodeGen/MachineModuleInfo.h"
#include "llvm/CodeGen/RegAllocEvictionAdvisor.h"
#include "llvm/CodeGen/RegAllocPriorityAdvisor.h"
#include "llvm/CodeGen/RegisterUsageInfo.h"

using namespace llvm;
using namespace passport;

using Kind = Step::Kind;
using Side = Placement::Side;

namespace {

/// A target's CodeGenPassBuilder lists its passes. This serves every target, as
/// it follows the plan.
class PlanBuilder {
public:
  PlanBuilder(const Schedule &Planned, RunState &State, TwinWatcher *Watcher)
      : Steps(Planned.Steps), Passes(Planned.Passes), Planned(Planned),
        State(State), Watcher(Watcher) {}

  Expected<ModulePassManager> build();

private:
  ArrayRef<Placement> getPlacements(FunctionTraits Traits);
  template <typename UnitT> StepPass<UnitT> makeWatchedTwin(unsigned Index) {
    StepPass<UnitT> Twin = makeTwin<UnitT>(State, Planned, Index);
    if (Twin && Watcher)
      Watcher->watch(Steps[Index], *Passes[Index], &Twin);
    return Twin;
  }
  template <typename UnitT>
  void addStep(PassManager<UnitT> &PM, Side On, AnalysisLifetimes Lifetimes);
  MachineCodePassAdaptor
  makeMachineCode(ArrayRef<Placement> Placed,
                  MutableArrayRef<AnalysisLifetimes> Steps);
  FunctionPassManager makeFunctionPasses(unsigned Group, FunctionTraits Traits);
  FunctionGroupPassManager makeGroup(unsigned Group);
  CallGraphPassAdaptor makeCallGraphGroup(unsigned Group);

  const Plan &Steps;
  ArrayRef<Pass *> Passes;
  const Schedule &Planned;
  RunState &State;
  TwinWatcher *Watcher;
  std::vector<Placement> Placements[FunctionTraits::NumKinds];
};

} // namespace

ArrayRef<Placement> PlanBuilder::getPlacements(FunctionTraits Traits) {
  std::vector<Placement> &Placed = Placements[Traits.getKind()];
  if (!Placed.empty())
    return Placed;
  Placed = place(Steps, State.Opts, Traits);
  if (!State.Opts.Explain)
    return Placed;
  // Of another kind of function, only what differs is said.
  bool IsPlain = Traits.getKind() == State.Plain.getKind();
  StringSet<> Said;
  for (auto [S, Own, Plain] : zip(Steps, Placed, getPlacements(State.Plain)))
    if (Own.On != Side::Native && (IsPlain || Own.Reason != Plain.Reason) &&
        Said.insert(S.Name + Own.Reason).second)
      explain(S.Name,
              Twine(Own.On == Side::Adapted ? "adapted" : "left out") +
                  (IsPlain ? "" : " for some functions"),
              Own.Reason);
  return Placed;
}

template <typename UnitT>
void PlanBuilder::addStep(PassManager<UnitT> &PM, Side On,
                          AnalysisLifetimes Lifetimes) {
  // An IR pass that comes between machine passes can only be adapted.
  bool Fits = std::is_same_v<UnitT, MachineFunction> ==
              (Lifetimes.Planned->Is == Kind::MachinePass);
  StepPass<UnitT> Twin;
  if (On == Side::Native && Fits && !Lifetimes.Planned->Shared)
    Twin = makeWatchedTwin<UnitT>(Lifetimes.Index);
  compat::passesOf(PM).push_back(
      makeStep(State, std::move(Lifetimes), std::move(Twin)));
}

MachineCodePassAdaptor
PlanBuilder::makeMachineCode(ArrayRef<Placement> Placed,
                             MutableArrayRef<AnalysisLifetimes> Run) {
  ArrayRef<Pass *> Earlier = Passes.take_front(Run.front().Index);
  auto IsEarlier = [&](Pass *P) { return is_contained(Earlier, P); };
  AnalysisLifetimes IfNoCode;
  IfNoCode.Legacy = Run.front().Legacy;

  MachineFunctionPassManager PM;
  for (AnalysisLifetimes &Lifetimes : Run) {
    copy_if(Lifetimes.Hides, std::back_inserter(IfNoCode.Hides), IsEarlier);
    copy_if(Lifetimes.Releases, std::back_inserter(IfNoCode.Releases),
            IsEarlier);
    if (Lifetimes.Planned->Name == "greedy") {
      PM.addPass(RequireAnalysisPass<RegAllocEvictionAdvisorAnalysis,
                                     MachineFunction>());
      PM.addPass(RequireAnalysisPass<RegAllocPriorityAdvisorAnalysis,
                                     MachineFunction>());
    }
    Side On = Placed[Lifetimes.Index].On;
    addStep(PM, On, std::move(Lifetimes));
  }
  return {State, std::move(PM), std::move(IfNoCode)};
}

FunctionPassManager PlanBuilder::makeFunctionPasses(unsigned Group,
                                                    FunctionTraits Traits) {
  auto IsMachine = [](const AnalysisLifetimes &Lifetimes) {
    return Lifetimes.Planned->Is == Kind::MachinePass;
  };
  auto FreesCode = [](const AnalysisLifetimes &Lifetimes) {
    return compat::freesMachineFunction(*Lifetimes.Legacy);
  };

  ArrayRef<Placement> Placed = getPlacements(Traits);
  std::vector<AnalysisLifetimes> All = planLifetimes(Planned, Placed, Group);
  std::vector<IdleConditions> Idle =
      planIdleness(Steps, Placed, Group, State.Saving);
  for (AnalysisLifetimes &Lifetimes : All)
    Lifetimes.Idle = std::move(Idle[Lifetimes.Index]);
  FunctionPassManager PM;
  for (MutableArrayRef<AnalysisLifetimes> Rest = All; !Rest.empty();) {
    if (IsMachine(Rest.front())) {
      size_t Length = Rest.take_until(FreesCode).size();
      PM.addPass(makeMachineCode(Placed, Rest.take_front(Length)));
      Rest = Rest.drop_front(Length);
      continue;
    }
    Side On = Placed[Rest.front().Index].On;
    addStep(PM, On, std::move(Rest.consume_front()));
  }
  return PM;
}

FunctionGroupPassManager PlanBuilder::makeGroup(unsigned Group) {
  return {State, [this, Group](FunctionTraits Traits) {
            return makeFunctionPasses(Group, Traits);
          }};
}

CallGraphPassAdaptor PlanBuilder::makeCallGraphGroup(unsigned Group) {
  std::vector<CallGraphPassAdaptor::Member> Members;
  for (unsigned I = Group + 1; I != Steps[Group].End; I = Steps[I].End) {
    Members.push_back({Passes[I], std::nullopt});
    if (Steps[I].isGroup())
      Members.back().Functions = makeGroup(I);
  }
  return {State, *Passes[Group], std::move(Members)};
}

template <typename... AnalysisTs> static void require(ModulePassManager &MPM) {
  (MPM.addPass(RequireAnalysisPass<AnalysisTs, Module>()), ...);
}

template <typename PassT>
static void addForEachFunction(ModulePassManager &MPM, PassT Each) {
  FunctionPassManager PM;
  PM.addPass(std::move(Each));
  MPM.addPass(createModuleToFunctionPassAdaptor(std::move(PM)));
}

Expected<ModulePassManager> PlanBuilder::build() {
  ModulePassManager MPM;
  // Twins expect to find these cached, as CodeGenPassBuilder requires them.
  require<MachineModuleAnalysis, ProfileSummaryAnalysis,
          CollectorMetadataAnalysis, RuntimeLibraryAnalysis,
          LibcallLoweringModuleAnalysis>(MPM);
  // So do those of -enable-ipra, which run only if they are asked for.
  if (!State.Opts.Native.empty())
    require<PhysicalRegisterUsageAnalysis>(MPM);

  if (!State.Opts.Passes.empty()) {
    Expected<MachineFunctionPassManager> Named = parseMachinePasses(State);
    if (!Named)
      return Named.takeError();
    addForEachFunction(MPM,
                       MachineCodePassAdaptor(State, std::move(*Named), {}));
  }
  for (unsigned I = 0; I != Steps.size(); I = Steps[I].End) {
    if (Steps[I].Is == Kind::EachSCC) {
      MPM.addPass(makeCallGraphGroup(I));
      continue;
    }
    StepPass<Module> Twin;
    if (Steps[I].Is == Kind::EachFunction)
      addForEachFunction(MPM, makeGroup(I));
    else if (getPlacements(State.Plain)[I].On == Side::Native)
      Twin = makeWatchedTwin<Module>(I);
    compat::passesOf(MPM).push_back(
        makeModuleStep(State, Steps[I], *Passes[I], std::move(Twin)));
  }
  return MPM;
}

Error passport::runPlan(Module &M, const Schedule &Planned, RunState &State,
                        TwinWatcher *Watcher) {
  PlanBuilder Builder(Planned, State, Watcher);
  Expected<ModulePassManager> MPM = Builder.build();
  if (!MPM)
    return MPM.takeError();

  if (State.Opts.PrintPipeline) {
    MPM->printPipeline(outs(), [&](StringRef Class) {
      StringRef Name = State.PIC.getPassNameForClassName(Class);
      return Name.empty() ? Class : Name;
    });
    outs() << '\n';
    outs().flush();
  }
  if (!State.Opts.PlanFile.empty())
    if (Error E = writePlan(State, Planned))
      return E;
  MPM->run(M, State.MAM);
  return Error::success();
}
