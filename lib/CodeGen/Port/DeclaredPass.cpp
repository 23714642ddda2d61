#include "Port/DeclaredPass.h"
#include "Compat/ForeignPass.h"
#include "Compat/WholeSet.h"
#include "Port/IRAnalyses.h"
#include "Support/Diagnostics.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/OptBisect.h"

using namespace llvm;
using namespace passport;

using passport::detail::Declaration;
using passport::detail::MFAnalyses;
using passport::detail::PassBody;
using Kind = Declaration::Kind;
using ArgumentList = SmallVector<void *, 8>;

static bool isBisectedOut(StringRef Name, LLVMContext &Ctx, const Twine &What) {
  const OptPassGate &Gate = Ctx.getOptPassGate();
  return Gate.isEnabled() && !Gate.shouldRunPass(Name, What.str());
}

bool passport::isSkipped(StringRef Name, const Function &F) {
  return isBisectedOut(Name, F.getContext(),
                       "function (" + F.getName() + ")") ||
         F.hasOptNone();
}

bool passport::isSkipped(StringRef Name, const MachineFunction &MF) {
  return isSkipped(Name, MF.getFunction());
}

bool passport::isSkipped(StringRef Name, const Module &M) {
  return isBisectedOut(Name, M.getContext(), "module (" + M.getName() + ")");
}

/// LLVM checks required properties only where it is built with assertions.
static bool hasProperties(const Declaration &D, const MachineFunction &MF) {
  // Both managers have already cleared what the pass clears.
  MachineFunctionProperties Found = MF.getProperties();
  if (Found.set(D.Clears).verifyRequiredProperties(D.Needs))
    return true;
  std::string Needed;
  raw_string_ostream OS(Needed);
  D.Needs.print(OS);
  MF.getFunction().getContext().emitError(
      "pass " + quote(D.Name) + " needs the properties [" + Needed +
      "], which function " + quote(MF.getName()) +
      " lacks at its position; move the pass");
  return false;
}

/// Nothing if a provider could not be made, which has ended the compilation.
/// \p Get is told whether the parameter is optional.
static std::optional<ArgumentList>
getArguments(const Declaration &D,
             function_ref<void *(const Declaration &, bool)> Get) {
  ArgumentList Arguments;
  for (const Declaration *R : D.Requires) {
    bool IsOptional = R->Is == Kind::IfAvailable;
    Arguments.push_back(
        Get(IsOptional ? *R->Requires.front() : *R, IsOptional));
    if (!IsOptional && !Arguments.back())
      return std::nullopt;
  }
  return Arguments;
}

template <typename UnitT>
static bool runBody(const Declaration &D, PassBody &Body, UnitT &Unit,
                    function_ref<void *(const Declaration &, bool)> Get) {
  if (!D.Mandatory && isSkipped(D.Name, Unit))
    return false;
  if constexpr (std::is_same_v<UnitT, MachineFunction>)
    if (!hasProperties(D, Unit))
      return false;
  std::optional<ArgumentList> Arguments = getArguments(D, Get);
  if (!Arguments)
    return false;
  if constexpr (std::is_same_v<UnitT, Function>)
    return Body.OnFunction(Unit, *Arguments);
  else if constexpr (std::is_same_v<UnitT, Module>)
    return Body.OnModule(Unit, *Arguments);
  else
    return Body.OnCode(Unit, *Arguments);
}

/// A body that stands at several positions starts once, and ends once.
static bool startBody(PassBody *Body, Module &M) {
  return Body && Body->Started++ == 0 && Body->Initialize &&
         Body->Initialize(M);
}

static bool endBody(PassBody *Body, Module &M) {
  return Body && --Body->Started == 0 && Body->Finalize && Body->Finalize(M);
}

template <typename UnitT>
static void *getFromLegacy(const Declaration &R, Pass &User, UnitT &Unit) {
  Pass *Wrapper = User.getResolver()->getAnalysisIfAvailable(R.LegacyID);
  if (!Wrapper)
    return nullptr;
  const IRDeclaration *IR = asIRAnalysis(R);
  if constexpr (std::is_same_v<UnitT, Function>)
    return IR ? IR->FromLegacy(*Wrapper, &Unit)
              : R.ProviderFor(*Wrapper, *Unit.getParent());
  else if constexpr (std::is_same_v<UnitT, Module>)
    return IR ? IR->FromLegacy(*Wrapper, nullptr)
              : R.ProviderFor(*Wrapper, Unit);
  else
    return IR ? IR->FromLegacy(*Wrapper, &Unit.getFunction())
              : R.FromWrapper(*Wrapper, Unit);
}

namespace {

template <typename BaseT> class Face : public BaseT {
public:
  explicit Face(const Declaration &D) : BaseT(*D.LegacyID), Own{D, nullptr} {}

  StringRef getPassName() const override { return Own.Declared.Name; }
  void getAnalysisUsage(AnalysisUsage &AU) const override;
  bool doInitialization(Module &M) override {
    BaseT::doInitialization(M);
    return startBody(Own.Body.get(), M);
  }
  bool doFinalization(Module &M) override { return endBody(Own.Body.get(), M); }

  LegacyFace Own;

protected:
  template <typename UnitT> bool run(UnitT &Unit) {
    return Own.Body && runBody(Own.Declared, *Own.Body, Unit,
                               [&](const Declaration &R, bool) {
                                 return getFromLegacy(R, *this, Unit);
                               });
  }
};

struct FunctionFace final : Face<FunctionPass> {
  using Face::Face;
  bool runOnFunction(Function &F) override { return run(F); }
};

struct ModuleFace final : Face<ModulePass> {
  using Face::Face;
  bool runOnModule(Module &M) override { return run(M); }
};

class MachineFace final : public Face<MachineFunctionPass> {
public:
  using Face::Face;
  void releaseMemory() override { Result.reset(); }

  std::shared_ptr<void> Result;

protected:
  bool runOnMachineFunction(MachineFunction &MF) override {
    if (!Own.Declared.Compute)
      return run(MF);
    std::optional<ArgumentList> Arguments =
        getArguments(Own.Declared, [&](const Declaration &R, bool) {
          return getFromLegacy(R, *this, MF);
        });
    Result = Arguments ? Own.Declared.Compute(MF, *Arguments) : nullptr;
    return false;
  }
  MachineFunctionProperties getRequiredProperties() const override {
    return Own.Declared.Needs;
  }
  MachineFunctionProperties getSetProperties() const override {
    return Own.Declared.Sets;
  }
  MachineFunctionProperties getClearedProperties() const override {
    return Own.Declared.Clears;
  }
};

template <typename UnitT> class Twin final : public compat::AnyPass<UnitT> {
public:
  Twin(Pass &Scheduled, std::vector<AnalysisID> AtHand, bool AsksCache)
      : Declared(asLegacyFace(Scheduled)->Declared),
        Body(asLegacyFace(Scheduled)->Body), Scheduled(&Scheduled),
        AtHand(std::move(AtHand)), AsksCache(AsksCache) {}
  Twin(const Registry::PassEntry &Entry, Module &M)
      : Declared(*Entry.Declared), Body(Entry.Body), Unscheduled(&M) {
    startBody(Body.get(), M);
  }
  Twin(const Twin &) = delete;
  Twin &operator=(const Twin &) = delete;
  ~Twin() override {
    if (Unscheduled)
      endBody(Body.get(), *Unscheduled);
  }

  PreservedAnalyses run(UnitT &Unit, AnalysisManager<UnitT> &AM) override {
    if constexpr (IsMachine)
      Unit.getProperties().reset(Declared.Clears);
    bool Changed = runBody(Declared, *Body, Unit,
                           [&](const Declaration &R, bool IsOptional) {
                             return get(R, IsOptional, Unit, AM);
                           });
    if constexpr (IsMachine)
      Unit.getProperties().set(Declared.Sets);
    return Changed ? getPreserved(Unit, AM) : PreservedAnalyses::all();
  }
  void printPipeline(raw_ostream &OS,
                     function_ref<StringRef(StringRef)>) override {
    OS << Declared.Name;
  }
  StringRef name() const override { return Declared.Name; }
  bool isRequired() const override { return Declared.Mandatory; }

private:
  static constexpr bool IsMachine = std::is_same_v<UnitT, MachineFunction>;

  void *get(const Declaration &R, bool IsOptional, UnitT &Unit,
            AnalysisManager<UnitT> &AM);
  bool isAtHand(const Declaration &R, UnitT &Unit,
                AnalysisManager<UnitT> &AM) const;
  PreservedAnalyses getPreserved(UnitT &Unit, AnalysisManager<UnitT> &AM) const;

  const Declaration &Declared;
  std::shared_ptr<PassBody> Body;
  Pass *Scheduled = nullptr;
  std::vector<AnalysisID> AtHand;
  bool AsksCache = false;
  Module *Unscheduled = nullptr;
};

} // namespace

template <typename FaceT> static LegacyFace *asFace(Pass &P) {
  char ID = 0;
  Declaration Blank;
  Blank.LegacyID = &ID;
  FaceT *Found = compat::castLike(FaceT(Blank), P);
  return Found ? &Found->Own : nullptr;
}

LegacyFace *passport::asLegacyFace(Pass &P) {
  for (auto *As :
       {asFace<MachineFace>, asFace<FunctionFace>, asFace<ModuleFace>})
    if (LegacyFace *Found = As(P))
      return Found;
  return nullptr;
}

// It is public in two of the bases and protected in the third, so no visibility
// suits them all.
template <typename BaseT>
// NOLINTNEXTLINE(misc-override-with-different-visibility)
void Face<BaseT>::getAnalysisUsage(AnalysisUsage &AU) const {
  const Declaration &Declared = Own.Declared;
  for (const Declaration *R : Declared.Requires) {
    // Providers are immutable passes, which need no scheduling.
    if (R->Is == Kind::Provider)
      continue;
    if (R->Is == Kind::IfAvailable)
      AU.addUsedIfAvailableID(R->Requires.front()->LegacyID);
    // A result may point into those that it was computed from.
    else if (Declared.Compute)
      AU.addRequiredTransitiveID(*R->LegacyID);
    else
      AU.addRequiredID(*R->LegacyID);
  }
  for (const Declaration *P : Declared.Preserves)
    AU.addPreservedID(*P->LegacyID);
  if (Declared.PreservesCFG)
    AU.setPreservesCFG();
  if (Declared.PreservesAll)
    AU.setPreservesAll();
  BaseT::getAnalysisUsage(AU);
}

/// The new manager's cache may hold more or less than the legacy manager would,
/// so where there is a plan, the plan answers.
template <typename UnitT>
bool Twin<UnitT>::isAtHand(const Declaration &R, [[maybe_unused]] UnitT &Unit,
                           [[maybe_unused]] AnalysisManager<UnitT> &AM) const {
  if constexpr (IsMachine) {
    if (AsksCache && R.Key && R.Is != Kind::Provider && !asIRAnalysis(R))
      return compat::holds(AM, Unit, R.Key);
  } else if constexpr (std::is_same_v<UnitT, Function>) {
    if (const IRDeclaration *IR = asIRAnalysis(R);
        AsksCache && IR && IR->FunctionKey)
      return compat::holds(AM, Unit, IR->FunctionKey);
  }
  if (Scheduled)
    return is_contained(AtHand, R.LegacyID);
  if constexpr (IsMachine) {
    if (const IRDeclaration *IR = asIRAnalysis(R))
      return !IR->FunctionKey ||
             compat::holds(getIRManager(Unit, AM), Unit.getFunction(),
                           IR->FunctionKey);
    return R.Is == Kind::Provider ? compat::isRegistered(AM, R.Key)
                                  : compat::holds(AM, Unit, R.Key);
  }
  return false;
}

template <typename UnitT>
void *Twin<UnitT>::get(const Declaration &R, bool IsOptional, UnitT &Unit,
                       AnalysisManager<UnitT> &AM) {
  if (IsOptional && !isAtHand(R, Unit, AM))
    return nullptr;
  if constexpr (IsMachine) {
    return R.FromManager(Unit, AM);
  } else {
    if constexpr (std::is_same_v<UnitT, Function>)
      if (const IRDeclaration *IR = asIRAnalysis(R))
        return IR->FromNew(Unit, AM);
    // The rest are immutable passes, which both managers share.
    return getFromLegacy(R, *Scheduled, Unit);
  }
}

template <typename UnitT>
PreservedAnalyses
Twin<UnitT>::getPreserved([[maybe_unused]] UnitT &Unit,
                          [[maybe_unused]] AnalysisManager<UnitT> &AM) const {
  PreservedAnalyses PA;
  if constexpr (IsMachine) {
    PA = getMachineFunctionPassPreservedAnalyses();
    if (Declared.PreservesAll)
      compat::preserveEach(PA, Unit, AM, [](AnalysisKey *) { return true; });
  } else if (Declared.PreservesAll) {
    PA.preserveSet<AllAnalysesOn<UnitT>>();
  }
  if (Declared.PreservesCFG || Declared.PreservesAll)
    PA.preserveSet<CFGAnalyses>();
  for (const Declaration *P : Declared.Preserves)
    if (AnalysisKey *Key =
            asIRAnalysis(*P) ? asIRAnalysis(*P)->FunctionKey : P->Key)
      PA.preserve(Key);
  return PA;
}

namespace passport {

template <typename UnitT>
std::unique_ptr<compat::AnyPass<UnitT>>
makeDeclaredTwin(Pass &Scheduled, std::vector<AnalysisID> AtHand,
                 bool AsksCache) {
  return std::make_unique<::Twin<UnitT>>(Scheduled, std::move(AtHand),
                                         AsksCache);
}

template std::unique_ptr<compat::AnyPass<Module>>
makeDeclaredTwin(Pass &, std::vector<AnalysisID>, bool);
template std::unique_ptr<compat::AnyPass<Function>>
makeDeclaredTwin(Pass &, std::vector<AnalysisID>, bool);
template std::unique_ptr<compat::AnyPass<MachineFunction>>
makeDeclaredTwin(Pass &, std::vector<AnalysisID>, bool);

std::unique_ptr<compat::AnyPass<MachineFunction>>
makeDeclaredTwin(const Registry::PassEntry &Entry, Module &M) {
  return std::make_unique<::Twin<MachineFunction>>(Entry, M);
}

} // namespace passport

namespace passport::detail {

Pass *makeLegacyPass(const Declaration &D) {
  if (D.On == Unit::Function)
    return new FunctionFace(D);
  if (D.On == Unit::Module)
    return new ModuleFace(D);
  return new MachineFace(D);
}

void *getLegacyResult(Pass &Wrapper, MachineFunction &) {
  return static_cast<MachineFace &>(Wrapper).Result.get();
}

DeclaredResult::DeclaredResult(const Declaration &Of, MachineFunction &MF,
                               MFAnalyses &AM)
    : Of(&Of) {
  if (std::optional<ArgumentList> Arguments =
          getArguments(Of, [&](const Declaration &R, bool) {
            return R.FromManager(MF, AM);
          }))
    Value = Of.Compute(MF, *Arguments);
}

bool DeclaredResult::invalidate(MachineFunction &MF,
                                const PreservedAnalyses &PA,
                                MFAnalyses::Invalidator &Inv) {
  auto Checker = PA.getChecker(Of->Key);
  if (!Checker.preserved() &&
      !Checker.preservedSet<AllAnalysesOn<MachineFunction>>())
    return true;
  return any_of(Of->Requires, [&](const Declaration *R) {
    return R->Key && Inv.invalidate(R->Key, MF, PA);
  });
}

} // namespace passport::detail
