#include "NewPM/Adaptors.h"
#include "Compat/LegacySchedule.h"
#include "NewPM/ChangeReports.h"
#include "Port/DeclaredPass.h"
#include "llvm/ADT/SCCIterator.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/CallGraph.h"
#include "llvm/Analysis/CallGraphSCCPass.h"
#include "llvm/Analysis/RuntimeLibcallInfo.h"
#include "llvm/CodeGen/LibcallLoweringInfo.h"
#include "llvm/CodeGen/MachineModuleInfo.h"

using namespace llvm;
using namespace passport;

/// Above functions no analysis is shared, so the legacy manager's own
/// bookkeeping serves. \p Run says whether it changed the module.
static void runScheduled(Pass &P, function_ref<bool()> Run) {
  PMDataManager &Manager = compat::managerOf(P);
  Manager.initializeAnalysisImpl(&P);
  if (Run())
    Manager.removeNotPreservedAnalysis(&P);
  Manager.recordAvailableAnalysis(&P);
  Manager.removeDeadPasses(&P, "", ON_MODULE_MSG);
}

/// What is known of the target alone survives every pass.
static PreservedAnalyses preserveTargetFacts() {
  PreservedAnalyses PA;
  PA.preserve<RuntimeLibraryAnalysis>();
  PA.preserve<LibcallLoweringModuleAnalysis>();
  return PA;
}

/// With no instrumentation to tell, this is all that a manager needs to do.
template <typename UnitT>
static void runPasses(const RunState &State, PassManager<UnitT> &Passes,
                      UnitT &Unit, AnalysisManager<UnitT> &AM) {
  if (State.IsWatched) {
    Passes.run(Unit, AM);
    return;
  }
  for (const StepPass<UnitT> &P : compat::passesOf(Passes))
    if (PreservedAnalyses PA = P->run(Unit, AM); !PA.areAllPreserved())
      AM.invalidate(Unit, PA);
}

PreservedAnalyses MachineCodePassAdaptor::run(Function &F,
                                              FunctionAnalysisManager &) {
  if (F.hasAvailableExternallyLinkage() || State->Failed) {
    IfNoCode.settleLegacy();
    return PreservedAnalyses::all();
  }
  MachineFunction &MF = State->MMI.getOrCreateMachineFunction(F);
  State->Idle = {};
  // Those of -passes= are not steps, and need LLVM's manager.
  if (IfNoCode.Legacy)
    runPasses(*State, Passes, MF, State->MFAM);
  else
    Passes.run(MF, State->MFAM);
  State->Idle = {};
  State->getResults<MachineFunction>().finish(MF);
  State->getResults<Function>().forget();
  return PreservedAnalyses::all();
}

void MachineCodePassAdaptor::printPipeline(raw_ostream &OS,
                                           NameMapper MapName) {
  OS << "machine-function(";
  Passes.printPipeline(OS, MapName);
  OS << ')';
}

FunctionPassManager &
FunctionGroupPassManager::getPasses(FunctionTraits Traits) {
  std::optional<FunctionPassManager> &Made = Passes[Traits.getKind()];
  return Made ? *Made : Made.emplace(Make(Traits));
}

PreservedAnalyses FunctionGroupPassManager::run(Function &F,
                                                FunctionAnalysisManager &AM) {
  // A module pass may have left results behind.
  State->getResults<Function>().forget();
  State->Idle = {};
  State->Idle.IsVerified = State->Verified.take(F);
  State->Sizes.begin(F);
  runPasses(*State, getPasses(State->Plain.with(F)), F, AM);
  if (State->Idle.IsVerified)
    State->Verified.add(F);
  State->LentIR.takeBack(F);
  State->getResults<Function>().finish(F);
  return preserveTargetFacts();
}

void FunctionGroupPassManager::printPipeline(raw_ostream &OS,
                                             NameMapper MapName) {
  getPasses(State->Plain).printPipeline(OS, MapName);
}

PreservedAnalyses CallGraphPassAdaptor::run(Module &M,
                                            ModuleAnalysisManager &AM) {
  if (State->Failed)
    return PreservedAnalyses::all();
  FunctionAnalysisManager &FAM =
      AM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  auto AsSCCPass = [](Member &Of) {
    return static_cast<CallGraphSCCPass *>(Of.Legacy);
  };
  auto RunOn = [&](Member &Of, CallGraphSCC &SCC) {
    if (!Of.Functions) {
      State->Counts.Adapted += 1;
      State->Verified.clear();
      return AsSCCPass(Of)->runOnSCC(SCC);
    }
    for (CallGraphNode *Node : SCC)
      if (Function *F = Node->getFunction(); F && !F->isDeclaration())
        Of.Functions->run(*F, FAM);
    return true;
  };

  runScheduled(*Manager, [&] {
    CallGraph &Graph =
        Manager->getAnalysis<CallGraphWrapperPass>().getCallGraph();
    // The legacy call-graph manager starts and ends its passes only now.
    std::optional<compat::AbsentPasses> Absent(State->Withheld);
    for (Member &Of : Members)
      Of.Functions ? Of.Legacy->doInitialization(M)
                   : AsSCCPass(Of)->doInitialization(Graph);
    Absent.reset();
    scc_iterator<CallGraph *> Next = scc_begin(&Graph);
    CallGraphSCC SCC(Graph, &Next);
    while (!Next.isAtEnd()) {
      SCC.initialize(*Next);
      ++Next;
      for (Member &Of : Members)
        runScheduled(*Of.Legacy, [&] { return RunOn(Of, SCC); });
    }
    Absent.emplace(State->Withheld);
    for (Member &Of : Members)
      Of.Functions ? Of.Legacy->doFinalization(M)
                   : AsSCCPass(Of)->doFinalization(Graph);
    return true;
  });
  return preserveTargetFacts();
}

void CallGraphPassAdaptor::printPipeline(raw_ostream &OS, NameMapper MapName) {
  OS << "cgscc(";
  ListSeparator Comma(",");
  for (Member &Of : Members) {
    OS << Comma;
    if (!Of.Functions) {
      OS << "legacy<" << compat::nameOf(*Of.Legacy) << '>';
      continue;
    }
    OS << "function(";
    Of.Functions->printPipeline(OS, MapName);
    OS << ')';
  }
  OS << ')';
}

namespace {

class ModuleStep final : public compat::AnyPass<Module> {
public:
  ModuleStep(RunState &State, const Step &Planned, Pass &Legacy,
             StepPass<Module> Twin)
      : State(State), Planned(Planned), Legacy(Legacy), Twin(std::move(Twin)),
        Name(Planned.isGroup() ? "release-legacy-analyses"
                               : Planned.getAdaptedName()) {}

  PreservedAnalyses run(Module &M, ModuleAnalysisManager &AM) override {
    if (State.Failed)
      return PreservedAnalyses::all();
    runScheduled(Legacy, [&] {
      bool Changed = true;
      if (!Planned.isGroup())
        State.Sizes.reportChanges(Legacy, M, [&] {
          Changed =
              State.Verified.follow(Planned, M, [&] { return execute(M, AM); });
        });
      return Changed;
    });
    return preserveTargetFacts();
  }

  StringRef name() const override { return Twin ? Twin->name() : Name; }
  bool isRequired() const override { return true; }
  void printPipeline(raw_ostream &OS, NameMapper MapName) override {
    if (Twin)
      Twin->printPipeline(OS, MapName);
    else
      OS << Name;
  }

private:
  bool execute(Module &M, ModuleAnalysisManager &AM) {
    PassManagerPrettyStackEntry Trace(&Legacy, M);
    if (Twin) {
      ++State.Counts.Native;
      PreservedAnalyses PA = Twin->run(M, AM);
      if (State.Opts.IsUnaided && Planned.HasHandMadeTwin &&
          compat::freesMachineCode(PA))
        for (Function &F : M)
          State.MMI.deleteMachineFunctionFor(F);
      return !PA.areAllPreserved();
    }
    State.Counts.Adapted += !Planned.IsAnalysis;
    return static_cast<ModulePass &>(Legacy).runOnModule(M);
  }

  RunState &State;
  const Step &Planned;
  Pass &Legacy;
  StepPass<Module> Twin;
  std::string Name;
};

} // namespace

StepPass<Module> passport::makeModuleStep(RunState &State, const Step &Planned,
                                          Pass &Legacy, StepPass<Module> Twin) {
  return std::make_unique<ModuleStep>(State, Planned, Legacy, std::move(Twin));
}
