#include "Port/DeclaredPass.h"
#include "Port/HandPorted.h"
#include "Support/Diagnostics.h"
#include "llvm/IR/OptBisect.h"

using namespace llvm;
using namespace passport;
using passport::detail::Declaration;
using passport::detail::MFAnalyses;

using ArgumentList = SmallVector<void *, 8>;

static ArgumentList getArguments(const Declaration &D, MachineFunction &MF,
                                 MFAnalyses &AM) {
  return to_vector<8>(map_range(D.Requires, [&](const Declaration *R) {
    return R->FromManager(MF, AM);
  }));
}

bool passport::isSkipped(StringRef Name, const Function &F) {
  const OptPassGate &Gate = F.getContext().getOptPassGate();
  return (Gate.isEnabled() &&
          !Gate.shouldRunPass(Name,
                              ("function (" + F.getName() + ")").str())) ||
         F.hasOptNone();
}

/// LLVM checks required properties only where it is built with assertions.
static bool shouldRun(const Declaration &D, const MachineFunction &MF) {
  if (!D.Mandatory && isSkipped(D.Name, MF.getFunction()))
    return false;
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

/// A provider that could not be made is null, and has ended the compilation.
static bool runBody(passport::detail::PassBody &Body, MachineFunction &MF,
                    ArrayRef<void *> Arguments) {
  return !is_contained(Arguments, nullptr) && Body(MF, Arguments);
}

static std::shared_ptr<void> compute(const Declaration &D, MachineFunction &MF,
                                     ArrayRef<void *> Arguments) {
  return is_contained(Arguments, nullptr) ? nullptr : D.Compute(MF, Arguments);
}

void DeclaredPass::getAnalysisUsage(AnalysisUsage &AU) const {
  for (const Declaration *R : Declared.Requires) {
    // Providers are immutable passes, which need no scheduling.
    if (R->Is == Declaration::Kind::Provider)
      continue;
    // A result may point into those that it was computed from.
    if (Declared.Compute)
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
  MachineFunctionPass::getAnalysisUsage(AU);
}

bool DeclaredPass::runOnMachineFunction(MachineFunction &MF) {
  if (!shouldRun(Declared, MF))
    return false;
  ArgumentList Arguments;
  for (const Declaration *R : Declared.Requires) {
    Pass *Wrapper = getResolver()->getAnalysisIfAvailable(R->LegacyID);
    Arguments.push_back(Wrapper ? R->FromWrapper(*Wrapper, MF) : nullptr);
  }
  if (!Declared.Compute)
    return Body && runBody(*Body, MF, Arguments);
  Result = compute(Declared, MF, Arguments);
  return false;
}

namespace {

class Twin final : public compat::AnyPass<MachineFunction> {
public:
  Twin(const Declaration &Declared,
       std::shared_ptr<passport::detail::PassBody> Body)
      : Declared(Declared), Body(std::move(Body)) {}

  PreservedAnalyses run(MachineFunction &MF, MFAnalyses &AM) override {
    MF.getProperties().reset(Declared.Clears);
    bool Changed = shouldRun(Declared, MF) &&
                   runBody(*Body, MF, getArguments(Declared, MF, AM));
    MF.getProperties().set(Declared.Sets);
    if (!Changed)
      return PreservedAnalyses::all();
    PreservedAnalyses PA = getMachineFunctionPassPreservedAnalyses();
    if (Declared.PreservesAll)
      PA.preserveSet<AllAnalysesOn<MachineFunction>>();
    if (Declared.PreservesCFG || Declared.PreservesAll)
      PA.preserveSet<CFGAnalyses>();
    for (const Declaration *P : Declared.Preserves)
      if (P->Key)
        PA.preserve(P->Key);
    return PA;
  }

  void printPipeline(raw_ostream &OS,
                     function_ref<StringRef(StringRef)>) override {
    OS << Declared.Name;
  }
  StringRef name() const override { return Declared.Name; }
  bool isRequired() const override { return Declared.Mandatory; }

private:
  const Declaration &Declared;
  std::shared_ptr<passport::detail::PassBody> Body;
};

} // namespace

std::unique_ptr<compat::AnyPass<MachineFunction>>
passport::makeOwnTwin(const Registry::PassEntry &Entry,
                      HandPortedRunner &HandPorted, const Pass *Scheduled) {
  if (Entry.Declared->AddTwin)
    return HandPorted.makeTwin(*Entry.Declared);
  if (!Entry.Body)
    return nullptr;
  // One type may be added twice, with different options.
  return std::make_unique<Twin>(
      *Entry.Declared,
      Scheduled ? static_cast<const DeclaredPass *>(Scheduled)->getBody()
                : Entry.Body);
}

namespace passport::detail {

Pass *makeLegacyPass(const Declaration &D) { return new DeclaredPass(D); }

void *getLegacyResult(Pass &Wrapper, MachineFunction &) {
  return static_cast<DeclaredPass &>(Wrapper).getResult();
}

DeclaredResult::DeclaredResult(const Declaration &Of, MachineFunction &MF,
                               MFAnalyses &AM)
    : Of(&Of), Value(compute(Of, MF, getArguments(Of, MF, AM))) {}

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
