// The module is written as bitcode before any pass has run. A rehearsal reads
// from that the bodies of the chosen functions alone, into a context of its
// own, and takes them through a pipeline of its own. So it shares nothing with
// the real compilation, and cannot change it.

#include "Compat/LegacySchedule.h"
#include "Compat/Release.h"
#include "Driver/Advice/Advice.h"
#include "Driver/Compilation.h"
#include "Support/SavedForm.h"
#include "Tuning/ObjectBytes.h"
#include "Tuning/Rehearsal.h"
#include "Tuning/Steering.h"
#include "Tuning/Trial.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/OptBisect.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;
using namespace passport;

namespace {

using Records = std::map<std::string, TrialRecord>;

class Recorder final : public TrialSelector {
public:
  Recorder(const Treatments &Chosen, Records &Into)
      : TrialSelector(nullptr), Chosen(Chosen), Into(Into) {}

  void end(MachineFunction &MF) override {
    TrialRecord *Record = std::exchange(InHand, nullptr);
    if (!Record)
      return;
    TrialOutcome Outcome = TrialOutcome::measure(MF);
    if (MF.getProperties().hasFailedRegAlloc())
      Outcome.Score = HUGE_VAL;
    if (!Record->Calls)
      Record->Worth = Outcome.weigh();
    Outcome.addTo(*Record);
  }

protected:
  Policy decide(const MachineFunction &MF, const LiveIntervals &,
                const MachineBlockFrequencyInfo &Frequencies) override {
    // Code generation makes some functions of its own.
    auto Found = Chosen.find(MF.getName().str());
    if (Found == Chosen.end())
      return {};
    InHand = &Into[Found->first];
    if (auto Calls = compat::getEntryCount(MF.getFunction())) {
      InHand->Calls = double(*Calls);
      InHand->Worth = weigh(MF, Frequencies);
    }
    return Found->second.By;
  }

private:
  const Treatments &Chosen;
  Records &Into;
  TrialRecord *InHand = nullptr;
};

/// Leaves out the passes after the end of a trial.
class ShortPassManager final : public EmbeddedPassManager {
public:
  using EmbeddedPassManager::EmbeddedPassManager;

  void add(Pass *P) override {
    std::unique_ptr<Pass> Owner(P);
    if (HasEnded && !compat::freesMachineFunction(*P))
      return;
    HasEnded |= compat::nameOf(*P) == TrialEndPass;
    EmbeddedPassManager::add(Owner.release());
  }

private:
  bool HasEnded = false;
};

/// Shows each function to an ObjectBytes, once it is printed.
class ObjectPassManager final : public EmbeddedPassManager {
public:
  ObjectPassManager(const Setup &S, ObjectBytes &Bytes)
      : EmbeddedPassManager(S), Bytes(Bytes) {}

  void add(Pass *P) override {
    if (compat::freesMachineFunction(*P))
      EmbeddedPassManager::add(new Watcher(Bytes));
    EmbeddedPassManager::add(P);
  }

private:
  class Watcher final : public MachineFunctionPass {
  public:
    static inline char ID;
    explicit Watcher(ObjectBytes &Bytes)
        : MachineFunctionPass(ID), Bytes(Bytes) {}

  protected:
    bool runOnMachineFunction(MachineFunction &MF) override {
      Bytes.note(MF);
      return false;
    }

  private:
    ObjectBytes &Bytes;
  };

  ObjectBytes &Bytes;
};

/// The real compilation will say all that there is to say, and is the only one
/// that bisection counts.
class QuietContext : public LLVMContext {
public:
  QuietContext() {
    setDiagnosticHandlerCallBack([](const DiagnosticInfo *, void *) {});
    setOptPassGate(Open);
  }

private:
  OptPassGate Open;
};

class Rehearser final : public Rehearsal {
public:
  static Expected<std::unique_ptr<Rehearser>> create(const Module &M,
                                                     const TargetMachine &Real);

  Expected<Records> score(const Treatments &Chosen) override;
  Expected<Measurement> measureBytes(const Treatments &Chosen,
                                     bool Whole) override;

private:
  /// Without \p Only, it has every function.
  Expected<std::unique_ptr<Module>> copy(const Treatments *Only,
                                         LLVMContext &Ctx) const;

  std::string Bitcode;
  std::unique_ptr<TargetMachine> TM;
};

} // namespace

Expected<std::unique_ptr<Rehearser>>
Rehearser::create(const Module &M, const TargetMachine &Real) {
  auto Made = std::make_unique<Rehearser>();
  TargetOptions Opts = Real.Options;
  compat::stackUsageFileOf(Opts).clear();
  Opts.MCOptions.SplitDwarfFile.clear();
  // Debug information is stripped below, but its frame moves can change code.
  Opts.ForceDwarfFrameSection |= !M.debug_compile_units().empty();
  Made->TM.reset(Real.getTarget().createTargetMachine(
      Real.getTargetTriple(), Real.getTargetCPU(),
      Real.getTargetFeatureString(), Opts, Real.getRelocationModel(),
      Real.getCodeModel(), Real.getOptLevel()));
  if (std::optional<uint64_t> Threshold = M.getLargeDataThreshold())
    Made->TM->setLargeDataThreshold(*Threshold);

  Made->Bitcode = toBitcode(M);
  if (M.debug_compile_units().empty())
    return Made;
  // It would be read again for each policy.
  QuietContext Ctx;
  Expected<std::unique_ptr<Module>> Whole =
      parseBitcodeFile(MemoryBufferRef(Made->Bitcode, ""), Ctx);
  if (!Whole)
    return Whole.takeError();
  StripDebugInfo(**Whole);
  Made->Bitcode = toBitcode(**Whole);
  return Made;
}

Expected<std::unique_ptr<Module>> Rehearser::copy(const Treatments *Only,
                                                  LLVMContext &Ctx) const {
  Expected<std::unique_ptr<Module>> M =
      getLazyBitcodeModule(MemoryBufferRef(Bitcode, ""), Ctx);
  if (!M)
    return M;
  SmallPtrSet<const Constant *, 8> MustBeDefined;
  for (const GlobalAlias &Alias : (*M)->aliases())
    MustBeDefined.insert(Alias.getAliaseeObject());
  for (const GlobalIFunc &Indirect : (*M)->ifuncs())
    MustBeDefined.insert(Indirect.getResolverFunction());
  for (Function &F : **M) {
    if (F.isDeclaration() || !Only || Only->count(F.getName().str()))
      continue;
    F.deleteBody();
    F.setComdat(nullptr);
    if (MustBeDefined.contains(&F))
      new UnreachableInst(Ctx, BasicBlock::Create(Ctx, "", &F));
  }
  if (Error E = (*M)->materializeAll())
    return E;
  return M;
}

/// Has a compilation give each function its treatment, and fill \p Made.
static Setup makeSetup(const Treatments &Chosen, Records &Made, bool Scores) {
  Setup Own;
  Own.Extend = [&, Scores](Registry &R) {
    R.addProvider<PolicySelector>([&](Module &M) {
      for (const auto &[Name, Given] : Chosen)
        R.getProvider<PulledLevers>(M)->Of[M.getFunction(Name)] = Given.Levers;
      return std::make_unique<Recorder>(Chosen, Made);
    });
    if (Scores)
      addTrialEnd(R);
  };
  return Own;
}

Expected<Records> Rehearser::score(const Treatments &Chosen) {
  QuietContext Ctx;
  Expected<std::unique_ptr<Module>> M = copy(&Chosen, Ctx);
  if (!M)
    return M.takeError();
  raw_null_ostream Nowhere;
  Records Made;
  if (Error E = ShortPassManager(makeSetup(Chosen, Made, /*Scores=*/true))
                    .compile(**M, *TM, Nowhere, CodeGenFileType::Null))
    return E;
  return Made;
}

Expected<Measurement> Rehearser::measureBytes(const Treatments &Chosen,
                                              bool Whole) {
  if (!TM->getTarget().hasMCAsmBackend())
    return Measurement{"the target writes no object files", {}, {}};
  QuietContext Ctx;
  Expected<std::unique_ptr<Module>> M = copy(Whole ? nullptr : &Chosen, Ctx);
  if (!M)
    return M.takeError();
  // Such a function would have no symbol.
  for (Function &F : **M)
    if (F.hasPrivateLinkage())
      F.setLinkage(GlobalValue::InternalLinkage);
  SmallString<0> Object;
  raw_svector_ostream OS(Object);
  Records Unread;
  ObjectBytes Bytes;
  // The real compilation will report an error, unless a variant made it.
  if (Error E =
          ObjectPassManager(makeSetup(Chosen, Unread, /*Scores=*/false), Bytes)
              .compile(**M, *TM, OS, CodeGenFileType::ObjectFile))
    return Measurement{toString(std::move(E)), {}, {}};
  if (Ctx.getDiagHandlerPtr()->HasErrors)
    return Measurement{"it does not compile", {}, {}};
  return Bytes.measure(Object);
}

void passport::addRehearsal(Registry &R) {
  R.addProvider<Rehearsal>(
      [&R](Module &M) { return Rehearser::create(M, R.getTargetMachine()); });
}
