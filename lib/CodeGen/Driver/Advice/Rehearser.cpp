// The module is written as bitcode before any pass has run. A rehearsal reads
// from that the bodies of the chosen functions alone, into a context of its
// own, and takes them through a pipeline of its own. So it shares nothing with
// the real compilation, and cannot change it.

#include "Compat/LegacySchedule.h"
#include "Compat/Release.h"
#include "Driver/Advice/Advice.h"
#include "Driver/Compilation.h"
#include "Support/Assert.h"
#include "Support/SavedForm.h"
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

using Records = std::map<std::string, TrialRecord>;

class Recorder final : public TrialSelector {
public:
  Recorder(const Model &Policies, const Assignment &Chosen, Records &Into)
      : TrialSelector(nullptr), Policies(Policies), Chosen(Chosen), Into(Into) {
  }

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
    PASSPORT_ASSERT(!Found->second.Levers && "a rehearsal pulls no lever");
    InHand = &Into[Found->first];
    if (auto Calls = compat::getEntryCount(MF.getFunction())) {
      InHand->Calls = double(*Calls);
      InHand->Worth = weigh(MF, Frequencies);
    }
    return {&Policies, Found->second.Policy};
  }

private:
  const Model &Policies;
  const Assignment &Chosen;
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

  Expected<Records> score(const Model &Policies,
                          const Assignment &Chosen) override;
  Expected<Measurement> measureBytes(const Model &Policies,
                                     const Assignment &Chosen) override;

private:
  Expected<std::unique_ptr<Module>> copy(const Assignment &Chosen,
                                         LLVMContext &Ctx) const;
  template <typename ManagerT>
  Expected<Records> compile(Module &M, const Model &Policies,
                            const Assignment &Chosen, raw_pwrite_stream &OS,
                            CodeGenFileType Type);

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

Expected<std::unique_ptr<Module>> Rehearser::copy(const Assignment &Chosen,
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
    if (F.isDeclaration() || Chosen.count(F.getName().str()))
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
Expected<Records>
Rehearser::compile(Module &M, const Model &Policies, const Assignment &Chosen,
                   raw_pwrite_stream &OS, CodeGenFileType Type) {
  Records Made;
  Setup Own;
  Own.Extend = [&](Registry &R) {
    R.addProvider<PolicySelector>([&](Module &) {
      return std::make_unique<Recorder>(Policies, Chosen, Made);
    });
    addTrialEnd(R);
  };
  if (Error E = ManagerT(Own).compile(M, *TM, OS, Type))
    return E;
  return Made;
}

Expected<Records> Rehearser::score(const Model &Policies,
                                   const Assignment &Chosen) {
  QuietContext Ctx;
  Expected<std::unique_ptr<Module>> M = copy(Chosen, Ctx);
  if (!M)
    return M.takeError();
  raw_null_ostream Nowhere;
  return compile<ShortPassManager>(**M, Policies, Chosen, Nowhere,
                                   CodeGenFileType::Null);
}

Expected<Measurement> Rehearser::measureBytes(const Model &Policies,
                                              const Assignment &Chosen) {
  QuietContext Ctx;
  Expected<std::unique_ptr<Module>> M = copy(Chosen, Ctx);
  if (!M)
    return M.takeError();
  StringMap<std::string> BySymbol;
  for (const std::string &Name : make_first_range(Chosen)) {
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
  if (Error E = compile<EmbeddedPassManager>(**M, Policies, Chosen, OS,
                                             CodeGenFileType::ObjectFile)
                    .takeError())
    return E;
  Measurement Bytes;
  // The real compilation will report the error, unless the policy made it.
  if (Ctx.getDiagHandlerPtr()->HasErrors)
    return Bytes;
  auto File = object::ObjectFile::createObjectFile(MemoryBufferRef(Code, ""));
  if (!File)
    return File.takeError();
  double Own = 0, Outlined = 0;
  for (auto [Symbol, Size] : object::computeSymbolSizes(**File)) {
    StringRef Name = expectedToOptional(Symbol.getName()).value_or("");
    if (Size && BySymbol.contains(Name))
      Own += Bytes.Functions[BySymbol[Name]].Code = double(Size);
    else if (Name.contains("OUTLINED_FUNCTION_"))
      Outlined += double(Size);
  }
  // Each bears its share of what they have in common.
  for (Cost &Function : make_second_range(Bytes.Functions))
    Function.Code += std::floor(Function.Code * Outlined / Own);
  for (const object::SectionRef &Section : (*File)->sections())
    Bytes.Total.Code += Section.isText() ? double(Section.getSize()) : 0;
  return Bytes;
}

void passport::addRehearsal(Registry &R) {
  R.addProvider<Rehearsal>(
      [&R](Module &M) { return Rehearser::create(M, R.getTargetMachine()); });
}
