#include "Driver/Compilation.h"
#include "Check/Inspector.h"
#include "Compat/LegacySchedule.h"
#include "Driver/BuildReporter.h"
#include "Driver/NewPMRun.h"
#include "Driver/Rehearser.h"
#include "Port/AnalysisRegistration.h"
#include "Port/DeclaredPass.h"
#include "Port/HandPorted.h"
#include "Port/Inserter.h"
#include "Tuning/Replay.h"
#include "Tuning/Search.h"
#include "Tuning/Steering.h"
#include "llvm/Analysis/RuntimeLibcallInfo.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/CodeGen/MachineModuleInfo.h"
#include "llvm/CodeGen/TargetPassConfig.h"
#include "llvm/Support/WithColor.h"
#include "llvm/Target/TargetLoweringObjectFile.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;
using namespace passport;

namespace {

class Compilation final : public ImmutablePass {
public:
  static inline char ID;

  Compilation(const Setup &S, ErrorHandler OnError)
      : ImmutablePass(ID), S(S), OnError(std::move(OnError)) {}

  StringRef getPassName() const override { return "Passport"; }

  // This is the first call that tells a pass which manager it has joined.
  void preparePassManager(PMStack &Managers) override {
    Top = Managers.top()->getTopLevelManager();
    report(join());
  }

  bool doInitialization(Module &M) override {
    report(begin(M));
    return false;
  }

  bool doFinalization(Module &M) override;

private:
  Error join();
  Error begin(Module &M);
  void startTuning(Module &M);
  void report(Error E) const {
    if (E)
      OnError(std::move(E));
  }

  const Setup &S;
  ErrorHandler OnError;
  PMTopLevelManager *Top = nullptr;
  std::unique_ptr<Registry> Extensions;
  std::unique_ptr<Inserter> Insertions;
  std::vector<std::unique_ptr<Inspector>> Inspectors;
  std::vector<std::unique_ptr<Pass>> Displaced;
  /// Those that the schedule obeys. A host may run it more than once.
  LeverSet Obeyed = 0;
};

} // namespace

Error Compilation::join() {
  auto &Config = *compat::findImmutable<TargetPassConfig>(*Top);
  Extensions =
      std::make_unique<Registry>(Config.getTM<TargetMachine>(), OnError);
  if (!S.ForCommand.Build.Folder.empty())
    Inspectors.push_back(
        createBuildReporter(S.ForCommand.Build, S.Pipeline.NewPM, *Extensions));
  if (S.ForCommand.Searches)
    addSearch(*Extensions);
  S.addTo(*Extensions);
  if (S.Rehearses)
    addRehearsal(*Extensions);
  if (Error E = checkParameters(*Extensions))
    return E;
  if (Error E = checkLegacyAnalyses(*Extensions))
    return E;
  if (!S.Inspect.SaveFolder.empty())
    Inspectors.push_back(createSaver(S.Inspect));
  if (!S.ForCommand.ActivityFile.empty())
    Inspectors.push_back(createActivityCounter(S.ForCommand, *Extensions));
  if (!S.ForCommand.OptNonePass.empty())
    Inspectors.push_back(createOptNoneMarker(S.ForCommand.OptNonePass));
  if (!S.Inspect.TraceFile.empty())
    Inspectors.push_back(createTracer(S.Inspect));
  for (std::unique_ptr<ImmutablePass> &Wrapper : makeWrappers(*Extensions))
    Displaced.push_back(compat::installImmutable(*Top, Wrapper.release()));
  return Inserter::create(*Extensions, Config).moveInto(Insertions);
}

/// Tuning knows a function by its IR, so it must look before any pass runs.
void Compilation::startTuning(Module &M) {
  if (Extensions->hasProvider<PolicySelector>())
    Extensions->getProvider<PolicySelector>(M);
  if (!Extensions->hasProvider<Replay>())
    return;
  Replay &File = *Extensions->getProvider<Replay>(M);
  File.chooseLevers(M, Extensions->getTargetMachine(), *Top);
  if (LeverSet New = File.getAllLevers() & ~Obeyed)
    steerPipeline(*Top, New, [this](Function &F) {
      return Extensions->getProvider<Replay>(*F.getParent())->getLevers(F);
    });
  Obeyed |= File.getAllLevers();
  if (S.Pipeline.Summary)
    File.printIgnored(M, errs());

  const TunedModule &Tuned = File.getTuned();
  // `passport build` says this itself: to configure, any output is a failure.
  if (!S.ForCommand.Build.Folder.empty())
    return;
  std::string Mismatch = describeMismatch(
      Tuned.getFile(), Extensions->getTargetMachine().getTargetTriple());
  if (!Mismatch.empty() && Tuned.getSource().claimWarning())
    WithColor::warning(errs(), "passport") << Mismatch << '\n';
}

Error Compilation::begin(Module &M) {
  if (Insertions)
    if (Error E = Insertions->checkStarted())
      return E;
  std::vector<std::string> Names;
  for (Pass *P : compat::listScheduled(*Top)) {
    Names.push_back(compat::nameOf(*P));
    // llc makes the passes of -run-pass by name alone.
    const Registry::PassEntry *Entry = Extensions->findPass(P->getPassID());
    if (Entry && Entry->Body && !asLegacyFace(*P)->Body)
      asLegacyFace(*P)->Body = Entry->Body;
  }
  if (Error E = S.Advice.checkPipeline(
          Names, Extensions->getTargetMachine().getOptLevel()))
    return E;
  if (S.ForCommand.Searches && is_contained(Names, "greedy") &&
      (TargetPassConfig::hasLimitedCodeGenPipeline() ||
       !is_contained(Names, "finalize-isel")))
    return createStringError("-passport-search needs the whole pipeline; leave "
                             "out -start-*, -stop-* and -run-pass");
  startTuning(M);
  for (const std::unique_ptr<Inspector> &Watcher : Inspectors)
    if (Error E = Watcher->begin(M, *Top))
      return E;
  if (S.Pipeline.NewPM)
    return runUnderNewPM(*Top, *Extensions, S);
  if (S.Pipeline.Summary)
    errs() << "passport: the legacy pass manager ran\n";
  return Error::success();
}

bool Compilation::doFinalization(Module &M) {
  for (const std::unique_ptr<Inspector> &Watcher : Inspectors)
    report(Watcher->finish(M));
  // The host will throw this compilation's code away, so its records go too.
  bool Failed = M.getContext().getDiagHandlerPtr()->HasErrors;
  for (const Registry::ProviderEntry &Provider : Extensions->providers())
    if (!Failed)
      report(Provider.Slot->finish());
  return false;
}

Pass *passport::createCompilation(const Setup &S, ErrorHandler OnError) {
  return new Compilation(S, std::move(OnError));
}

void EmbeddedPassManager::add(Pass *P) {
  bool IsConfig = P->getPassID() == &TargetPassConfig::ID;
  PassManager::add(P);
  if (IsConfig)
    PassManager::add(createCompilation(S, OnError));
}

void EmbeddedPassManager::addCodeGeneration(TargetMachine &TM,
                                            raw_pwrite_stream &OS,
                                            CodeGenFileType Type) {
  const TargetOptions &Opts = TM.Options;
  add(new TargetLibraryInfoWrapperPass(
      TargetLibraryInfoImpl(TM.getTargetTriple(), Opts.VecLib)));
  add(new RuntimeLibraryInfoWrapper(TM.getTargetTriple(), Opts.ExceptionModel,
                                    Opts.FloatABIType, Opts.EABIVersion,
                                    Opts.MCOptions.ABIName, Opts.VecLib));
  auto *Functions = new MachineModuleInfoWrapperPass(&TM);
  if (TM.addPassesToEmitFile(*this, OS, nullptr, Type, /*DisableVerify=*/true,
                             Functions))
    return OnError(
        createStringError("this target cannot emit that type of file"));
  // The assembly printer would, but a rehearsal has none.
  TM.getObjFileLowering()->Initialize(Functions->getMMI().getContext(), TM);
}
