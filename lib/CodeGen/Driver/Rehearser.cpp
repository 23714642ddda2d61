#include "Driver/Rehearser.h"
#include "Check/SavedForm.h"
#include "Compat/LegacySchedule.h"
#include "Driver/Compilation.h"
#include "Tuning/Rehearsal.h"
#include "Tuning/Trial.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Mangler.h"
#include "llvm/IR/OptBisect.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Object/SymbolSize.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;
using namespace passport;

namespace {

class Recorder final : public TrialSelector {
public:
  Recorder(const Rehearsal::PolicyOf &Under, StringMap<TrialRecord> &Records)
      : TrialSelector(nullptr), Under(Under), Records(Records) {}

  void end(MachineFunction &MF) override {
    TrialRecord *Record = std::exchange(InHand, nullptr);
    if (!Record)
      return;
    TrialOutcome Outcome = TrialOutcome::measure(MF);
    if (MF.getProperties().hasFailedRegAlloc())
      Outcome.Score = HUGE_VAL;
    if (Record->Scores.empty() && !Record->Calls)
      Record->Worth = Outcome.weigh();
    Outcome.addTo(*Record);
  }

protected:
  Policy decide(const MachineFunction &MF, const LiveIntervals &,
                const MachineBlockFrequencyInfo &Frequencies) override {
    InHand = &Records[MF.getName()];
    if (auto Calls = MF.getFunction().getEntryCount()) {
      InHand->Calls = double(Calls->getCount());
      InHand->Worth = weigh(MF, Frequencies);
    }
    return Under(MF.getName());
  }

private:
  const Rehearsal::PolicyOf &Under;
  StringMap<TrialRecord> &Records;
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

  Error score(const StringSet<> &Names, Policy Under,
              StringMap<TrialRecord> &Records) override;
  Expected<Sizes> measureBytes(const StringSet<> &Names,
                               const PolicyOf &Under) override;

private:
  Expected<std::unique_ptr<Module>> copy(const StringSet<> &Names,
                                         LLVMContext &Ctx) const;
  template <typename ManagerT>
  Error compile(Module &M, const PolicyOf &Under,
                StringMap<TrialRecord> &Records, raw_pwrite_stream &OS,
                CodeGenFileType Type);

  std::string Bitcode;
  std::unique_ptr<TargetMachine> TM;
};

} // namespace

Expected<std::unique_ptr<Rehearser>>
Rehearser::create(const Module &M, const TargetMachine &Real) {
  auto Made = std::make_unique<Rehearser>();
  TargetOptions Opts = Real.Options;
  Opts.StackUsageOutput.clear();
  Opts.MCOptions.SplitDwarfFile.clear();
  Made->TM.reset(Real.getTarget().createTargetMachine(
      Real.getTargetTriple(), Real.getTargetCPU(),
      Real.getTargetFeatureString(), Opts, Real.getRelocationModel(),
      Real.getCodeModel(), Real.getOptLevel()));
  if (std::optional<uint64_t> Threshold = M.getLargeDataThreshold())
    Made->TM->setLargeDataThreshold(*Threshold);

  Made->Bitcode = toBitcode(M);
  if (M.debug_compile_units().empty())
    return Made;
  // It changes no code, and would be read again for each policy.
  QuietContext Ctx;
  Expected<std::unique_ptr<Module>> Whole =
      parseBitcodeFile(MemoryBufferRef(Made->Bitcode, ""), Ctx);
  if (!Whole)
    return Whole.takeError();
  StripDebugInfo(**Whole);
  Made->Bitcode = toBitcode(**Whole);
  return Made;
}

Expected<std::unique_ptr<Module>> Rehearser::copy(const StringSet<> &Names,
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
    if (F.isDeclaration() || Names.contains(F.getName()))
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

template <typename ManagerT>
Error Rehearser::compile(Module &M, const PolicyOf &Under,
                         StringMap<TrialRecord> &Records, raw_pwrite_stream &OS,
                         CodeGenFileType Type) {
  Setup Own{{}, {}, {}, [&](Registry &R) {
              R.addProvider<PolicySelector>([&](Module &) {
                return std::make_unique<Recorder>(Under, Records);
              });
              addTrialEnd(R);
            }};
  std::optional<std::string> Failure;
  ManagerT PM(Own, [&](Error E) {
    Failure = Failure.value_or(toString(std::move(E)));
  });
  PM.addCodeGeneration(*TM, OS, Type);
  if (!Failure)
    PM.run(M);
  return Failure ? createStringError(*Failure) : Error::success();
}

Error Rehearser::score(const StringSet<> &Names, Policy Under,
                       StringMap<TrialRecord> &Records) {
  QuietContext Ctx;
  Expected<std::unique_ptr<Module>> M = copy(Names, Ctx);
  if (!M)
    return M.takeError();
  raw_null_ostream Nowhere;
  return compile<ShortPassManager>(
      **M, [Under](StringRef) { return Under; }, Records, Nowhere,
      CodeGenFileType::Null);
}

Expected<Rehearsal::Sizes> Rehearser::measureBytes(const StringSet<> &Names,
                                                   const PolicyOf &Under) {
  QuietContext Ctx;
  Expected<std::unique_ptr<Module>> M = copy(Names, Ctx);
  if (!M)
    return M.takeError();
  StringMap<StringRef> BySymbol;
  for (StringRef Name : Names.keys()) {
    Function &F = *(*M)->getFunction(Name);
    // Such a function would have no symbol.
    if (F.hasPrivateLinkage())
      F.setLinkage(GlobalValue::InternalLinkage);
    // In XCOFF the plain name is the function's descriptor.
    SmallString<64> Symbol(TM->getTargetTriple().isOSBinFormatXCOFF() ? "."
                                                                      : "");
    Mangler().getNameWithPrefix(Symbol, &F, /*CannotUsePrivateLabel=*/true);
    BySymbol[Symbol] = Name;
  }
  SmallString<0> Code;
  raw_svector_ostream OS(Code);
  StringMap<TrialRecord> Unused;
  if (Error E = compile<EmbeddedPassManager>(**M, Under, Unused, OS,
                                             CodeGenFileType::ObjectFile))
    return E;
  Sizes Bytes;
  // The real compilation will report the error, unless the policy made it.
  if (Ctx.getDiagHandlerPtr()->HasErrors)
    return Bytes;
  auto File = object::ObjectFile::createObjectFile(MemoryBufferRef(Code, ""));
  if (!File)
    return File.takeError();
  int64_t Own = 0, Outlined = 0;
  for (auto [Symbol, Size] : object::computeSymbolSizes(**File)) {
    StringRef Name = expectedToOptional(Symbol.getName()).value_or("");
    if (Size && BySymbol.contains(Name))
      Own += Bytes.Functions[BySymbol[Name]] = int64_t(Size);
    else if (Name.contains("OUTLINED_FUNCTION_"))
      Outlined += int64_t(Size);
  }
  // Each bears its share of what they have in common.
  for (auto &Function : Bytes.Functions)
    Function.second += Function.second * Outlined / std::max<int64_t>(Own, 1);
  for (const object::SectionRef &Section : (*File)->sections())
    Bytes.Total += Section.isText() ? Section.getSize() : 0;
  return Bytes;
}

void passport::addRehearsal(Registry &R) {
  R.addProvider<Rehearsal>(
      [&R](Module &M) { return Rehearser::create(M, R.getTargetMachine()); });
}
