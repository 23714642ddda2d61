#include "NewPM/RunState.h"
#include "Compat/HostOptions.h"
#include "Compat/LegacySchedule.h"
#include "Compat/VerifiedInput.h"
#include "Port/AnalysisRegistration.h"
#include "Port/DeclaredPass.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/BasicAliasAnalysis.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Analysis/ScopedNoAliasAA.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/Analysis/TypeBasedAliasAnalysis.h"
#include "llvm/CodeGen/BasicBlockSectionsProfileReader.h"
#include "llvm/CodeGen/MachineBranchProbabilityInfo.h"
#include "llvm/CodeGen/MachineModuleInfo.h"
#include "llvm/CodeGen/MachineOptimizationRemarkEmitter.h"
#include "llvm/CodeGen/RegAllocPriorityAdvisor.h"
#include "llvm/CodeGen/StackProtector.h"
#include "llvm/CodeGen/TargetPassConfig.h"
#include "llvm/IR/OptBisect.h"
#include "llvm/IR/PrintPasses.h"
#include "llvm/Passes/StandardInstrumentations.h"
#include "llvm/Support/TimeProfiler.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;
using namespace passport;

/// The part of StandardInstrumentations that the plan does not already cover.
/// It holds the printers for -print-before and -print-after as passes, and the
/// legacy passes answer optnone and -opt-bisect-limit.
struct RunState::Instruments {
  Instruments(PassInstrumentationCallbacks &PIC, bool DebugLogging)
      : Names(DebugLogging, PrintPassOptions()) {
    Names.registerCallbacks(PIC);
    if (TimePassesIsEnabled)
      Timers.emplace().registerCallbacks(PIC);
    Trace.registerCallbacks(PIC);
  }

  PrintPassInstrumentation Names;
  std::optional<TimePassesHandler> Timers;
  TimeProfilingPassesHandler Trace;
};

/// The alias analyses that the legacy AAResultsWrapperPass would gather.
static AAManager gatherAliasAnalyses(PMTopLevelManager &Legacy,
                                     TargetMachine &TM) {
  AAManager AA;
  bool HasTargets = compat::findImmutable<ExternalAAWrapperPass>(Legacy);
  if (HasTargets)
    TM.registerEarlyDefaultAliasAnalyses(AA);
  if (!compat::isSwitchedOn("disable-basic-aa"))
    AA.registerFunctionAnalysis<BasicAA>();
  if (compat::findImmutable<ScopedNoAliasAAWrapperPass>(Legacy))
    AA.registerFunctionAnalysis<ScopedNoAliasAA>();
  if (compat::findImmutable<TypeBasedAAWrapperPass>(Legacy))
    AA.registerFunctionAnalysis<TypeBasedAA>();
  if (HasTargets)
    TM.registerDefaultAliasAnalyses(AA);
  return AA;
}

/// Whether block frequencies or probabilities are shown as they are computed.
static bool showsFrequencies() {
  constexpr StringLiteral Flags[] = {
      "print-bfi", "print-bpi", "print-machine-bfi",
      "view-block-freq-propagation-dags",
      "view-machine-block-freq-propagation-dags"};
  return any_of(Flags,
                [](StringRef Flag) { return compat::findGivenOption(Flag); });
}

/// A pass that changes nothing may still say why.
static bool wantsRemarks(const LLVMContext &Ctx) {
  return Ctx.getLLVMRemarkStreamer() ||
         Ctx.getDiagHandlerPtr()->isAnyRemarkEnabled() ||
         any_of(std::array{"pass-remarks", "pass-remarks-missed",
                           "pass-remarks-analysis"},
                [](StringRef Flag) { return compat::findGivenOption(Flag); });
}

static SavingOptions settle(SavingOptions Asked, bool ShowsEachPass,
                            const Registry &R) {
  // Another's pass may deny a change, to any function, and the verifier is
  // there to catch it.
  if (!compat::hasOnlyLLVMsPasses() ||
      !all_of(R.passes(), [](const Registry::PassEntry &P) {
        return isPassportsOwn(P.Declared->Name);
      }))
    Asked.Forgone.emplace_back("verify");
  if (showsFrequencies()) {
    Asked.Forgone.emplace_back(KeptResults);
    ShowsEachPass = true;
  }
  if (ShowsEachPass && Asked.Idle == IdleMode::Skip)
    Asked.Idle = IdleMode::Run;
  return Asked;
}

RunState::RunState(Module &M, PMTopLevelManager &Legacy, const Registry &R,
                   const PipelineOptions &Opts, SavingOptions Asked,
                   ArrayRef<Pass *> Withheld)
    : Code(M), Extensions(R), Opts(Opts), Withheld(Withheld),
      Config(*compat::findImmutable<TargetPassConfig>(Legacy)),
      MMI(compat::findImmutable<MachineModuleInfoWrapperPass>(Legacy)
              ->getMMI()),
      Plain{/*OptNone=*/false, /*HasCollector=*/false,
            M.getContext().getOptPassGate().isEnabled(),
            compat::findImmutable<BasicBlockSectionsProfileReaderWrapperPass>(
                Legacy) != nullptr,
            M.getContext().getDiagnosticsHotnessRequested()},
      ReportsChanges(M.shouldEmitInstrCountChangedRemark() ||
                     PrintChanged != ChangePrinter::None),
      IsWatched(Opts.DebugLogging || TimePassesIsEnabled ||
                timeTraceProfilerEnabled() || !Opts.CheckFile.empty()),
      Saving(settle(std::move(Asked),
                    IsWatched || ReportsChanges || Plain.IsBisected ||
                        wantsRemarks(M.getContext()),
                    R)),
      // With hotness, the remark emitter points to block frequencies.
      DropsQuietly(!IsWatched &&
                   !M.getContext().getDiagnosticsHotnessRequested()),
      PB(&R.getTargetMachine(), PipelineTuningOptions(), std::nullopt, &PIC),
      Instrumentation(std::make_unique<Instruments>(PIC, Opts.DebugLogging)),
      IRResults(FAM, !Saving.forgoes(KeptResults)),
      MachineResults(MFAM, !Saving.forgoes(KeptResults)) {
  registerAnalyses(Legacy);

  // The stack protector's layout is not stateless, but must reach the selector.
  for (AnalysisKey *Key :
       {PassInstrumentationAnalysis::ID(), TargetLibraryAnalysis::ID(),
        TargetIRAnalysis::ID(), AssumptionAnalysis::ID(),
        ModuleAnalysisManagerFunctionProxy::ID(), AAManager::ID(),
        BasicAA::ID(), OptimizationRemarkEmitterAnalysis::ID(),
        TypeBasedAA::ID(), ScopedNoAliasAA::ID(), SSPLayoutAnalysis::ID()})
    IRResults.addStable(Key);
  for (AnalysisKey *Key : {PassInstrumentationAnalysis::ID(),
                           ModuleAnalysisManagerMachineFunctionProxy::ID(),
                           FunctionAnalysisManagerMachineFunctionProxy::ID(),
                           MachineBranchProbabilityAnalysis::ID(),
                           MachineOptimizationRemarkEmitterAnalysis::ID(),
                           RegAllocEvictionAdvisorAnalysis::ID()})
    MachineResults.addStable(Key);
  MachineResults.addDependent(RegAllocPriorityAdvisorAnalysis::ID());
  for (const Registry::ProviderEntry &Provider : R.providers())
    MachineResults.addStable(Provider.Declared->Key);
}

RunState::~RunState() = default;

void RunState::registerAnalyses(PMTopLevelManager &Legacy) {
  passport::registerAnalyses(Extensions, MFAM);
  compat::copyHostAnalyses(Legacy, Code, FAM, MAM);
  MAM.registerPass([&] { return MachineModuleAnalysis(MMI); });
  FAM.registerPass([&] {
    return gatherAliasAnalyses(Legacy, Extensions.getTargetMachine());
  });
  PB.registerModuleAnalyses(MAM);
  PB.registerCGSCCAnalyses(CGAM);
  PB.registerFunctionAnalyses(FAM);
  PB.registerLoopAnalyses(LAM);
  PB.registerMachineFunctionAnalyses(MFAM);
  PB.crossRegisterProxies(LAM, FAM, CGAM, MAM, &MFAM);
  HandPorted.trapUnknownAnalyses(Extensions, FAM, MFAM);
}
