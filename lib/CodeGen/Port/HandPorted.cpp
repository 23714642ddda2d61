#include "Port/HandPorted.h"
#include "Compat/Symbols.h"
#include "Compat/WholeSet.h"
#include "Port/DeclaredPass.h"
#include "Support/Diagnostics.h"
#include "llvm/IR/Function.h"

using namespace llvm;
using namespace passport;
using passport::detail::Declaration;

static Error unregistered(StringRef Pass, StringRef Analysis,
                          StringRef Remedy) {
  return createStringError(
      "pass " + quote(Pass) + " needs the analysis " + quote(Analysis) +
      ", which is not registered; " + Remedy +
      ", or if another library does, have both use one definition of its key");
}

Error passport::checkLegacyAnalyses(const Registry &R) {
  for (const Registry::PassEntry &Entry : R.passes()) {
    const Declaration &D = *Entry.Declared;
    if (D.Is != Declaration::Kind::HandPorted)
      continue;
    AnalysisUsage AU;
    std::unique_ptr<Pass>(D.MakeLegacy())->getAnalysisUsage(AU);
    for (AnalysisID ID : AU.getRequiredSet()) {
      if (Pass::lookupPassInfo(ID))
        continue;
      std::string Name = "?";
      for (const auto &Member : compat::findStaticMembers(D.LegacyID, "ID"))
        if (Member.Address == ID)
          Name = Member.Class;
      return unregistered(D.Name, Name, "register it with llvm::RegisterPass");
    }
  }
  return Error::success();
}

void HandPortedRunner::trapUnknownAnalyses(
    const Registry &R, FunctionAnalysisManager &FAM,
    MachineFunctionAnalysisManager &MFAM) {
  for (const Registry::PassEntry &Entry : R.passes())
    if (Entry.Declared->hasHandMadeTwin())
      for (const compat::StaticMember &Key :
           compat::findStaticMembers(Entry.Declared->LegacyID, "Key"))
        Traps.add(FAM, MFAM, static_cast<AnalysisKey *>(Key.Address),
                  Key.Class);
}

template <typename UnitT>
class HandPortedRunner::GatedTwin final : public compat::AnyPass<UnitT> {
public:
  GatedTwin(HandPortedRunner &Runner, const Declaration &D,
            std::shared_ptr<compat::AnyPass<UnitT>> Twin)
      : Runner(Runner), D(D), Twin(std::move(Twin)) {}

  StringRef name() const override { return Twin->name(); }
  bool isRequired() const override { return Twin->isRequired(); }
  void printPipeline(raw_ostream &OS,
                     function_ref<StringRef(StringRef)> MapName) override {
    Twin->printPipeline(OS, MapName);
  }

  PreservedAnalyses run(UnitT &Unit, AnalysisManager<UnitT> &AM) override {
    PreservedAnalyses PA = PreservedAnalyses::all();
    if (!isRequired() && isSkipped(D.Name, Unit))
      return PA;
    auto Run = [&] {
      if (auto Unknown = Runner.Traps.run([&] { PA = Twin->run(Unit, AM); }))
        Runner.OnError(unregistered(D.Name, *Unknown,
                                    "add it with Registry::addAnalysis"));
    };
    if constexpr (std::is_same_v<UnitT, Module>)
      Runner.Code.lendFor(Unit, nullptr, Run);
    else if constexpr (std::is_same_v<UnitT, Function>)
      Runner.Code.lendFor(*Unit.getParent(), &Unit, Run);
    else
      Runner.Code.lendFor(*Unit.getFunction().getParent(), &Unit.getFunction(),
                          Run);
    if constexpr (std::is_same_v<UnitT, MachineFunction>)
      if (!PA.areAllPreserved())
        compat::preserveEach(PA, Unit, AM, [&](AnalysisKey *Key) {
          return D.KeepsWholeSet(PA, Key);
        });
    return PA;
  }

private:
  HandPortedRunner &Runner;
  const Declaration &D;
  std::shared_ptr<compat::AnyPass<UnitT>> Twin;
};

template <typename UnitT>
static std::shared_ptr<compat::AnyPass<UnitT>>
makeBareTwin(const Declaration &D) {
  PassManager<UnitT> PM;
  if constexpr (std::is_same_v<UnitT, Function>)
    D.AddFunctionTwin(PM);
  else if constexpr (std::is_same_v<UnitT, Module>)
    D.AddModuleTwin(PM);
  else
    D.AddTwin(PM);
  return std::move(compat::passesOf(PM).front());
}

template <typename UnitT>
std::unique_ptr<compat::AnyPass<UnitT>>
HandPortedRunner::makeTwin(const Declaration &D, const Pass *Instance) {
  std::shared_ptr<void> &Twin = Twins[Instance];
  if (!Twin || !Instance)
    Twin = makeBareTwin<UnitT>(D);
  return std::make_unique<GatedTwin<UnitT>>(
      *this, D, std::static_pointer_cast<compat::AnyPass<UnitT>>(Twin));
}

template std::unique_ptr<compat::AnyPass<Module>>
HandPortedRunner::makeTwin(const Declaration &, const Pass *);
template std::unique_ptr<compat::AnyPass<Function>>
HandPortedRunner::makeTwin(const Declaration &, const Pass *);
template std::unique_ptr<compat::AnyPass<MachineFunction>>
HandPortedRunner::makeTwin(const Declaration &, const Pass *);
