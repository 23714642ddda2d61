#include "Driver/Compilation.h"
#include "Check/Inspector.h"
#include "Compat/LegacySchedule.h"
#include "Port/AnalysisRegistration.h"
#include "Port/DeclaredPass.h"
#include "Port/HandPorted.h"
#include "Port/Inserter.h"
#include "llvm/Analysis/RuntimeLibcallInfo.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/CodeGen/MachineModuleInfo.h"
#include "llvm/CodeGen/TargetPassConfig.h"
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
};

} // namespace

Error Compilation::join() {
  auto &Config = *compat::findImmutable<TargetPassConfig>(*Top);
  Extensions =
      std::make_unique<Registry>(Config.getTM<TargetMachine>(), OnError);
  if (S.Extend)
    S.Extend(*Extensions);
  S.Advice.addTo(*Extensions);
  Inspectors = watchAdvice(S.Opts, *Extensions);
  if (Error E = checkParameters(*Extensions))
    return E;
  if (Error E = checkLegacyAnalyses(*Extensions))
    return E;
  const InspectOptions &Inspect = S.Opts.Inspect;
  if (!Inspect.SaveFolder.empty())
    Inspectors.push_back(createSaver(Inspect));
  if (!Inspect.ActivityFile.empty())
    Inspectors.push_back(createActivityCounter(Inspect, *Extensions));
  if (!Inspect.OptNonePass.empty())
    Inspectors.push_back(createOptNoneMarker(Inspect.OptNonePass));
  if (!Inspect.TraceFile.empty())
    Inspectors.push_back(createTracer(Inspect));
  for (std::unique_ptr<ImmutablePass> &Wrapper : makeWrappers(*Extensions))
    Displaced.push_back(compat::installImmutable(*Top, Wrapper.release()));
  return Inserter::create(*Extensions, Config).moveInto(Insertions);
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
  for (const std::unique_ptr<Inspector> &Watcher : Inspectors)
    if (Error E = Watcher->begin(M, *Top))
      return E;
  if (S.Opts.Pipeline.NewPM)
    return runUnderNewPM(*Top, *Extensions, S);
  if (S.Opts.Pipeline.Summary)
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

bool passport::hasCompilation(const TargetPassConfig &Config) {
  return Config.getResolver() &&
         compat::findImmutable<Compilation>(
             *compat::managerOf(Config).getTopLevelManager());
}

void EmbeddedPassManager::add(Pass *P) {
  bool IsConfig = P->getPassID() == &TargetPassConfig::ID;
  PassManager::add(P);
  if (IsConfig)
    PassManager::add(
        createCompilation(S, [this](Error E) { fail(std::move(E)); }));
}

Error EmbeddedPassManager::compile(Module &M, TargetMachine &TM,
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
    return createStringError("this target cannot emit that type of file");
  // The assembly printer would, but a rehearsal has none.
  TM.getObjFileLowering()->Initialize(Functions->getMMI().getContext(), TM);
  if (!Failure)
    run(M);
  return Failure ? createStringError(*Failure) : Error::success();
}
