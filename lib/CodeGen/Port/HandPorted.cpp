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
    if (!D.isHandPorted())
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
class HandPortedRunner::GatedTwin final : public compat::WrappingPass<UnitT> {
public:
  GatedTwin(HandPortedRunner &Runner, const Declaration &D,
            std::unique_ptr<compat::AnyPass<UnitT>> Twin)
      : compat::WrappingPass<UnitT>(std::move(Twin)), Runner(Runner), D(D) {}

  PreservedAnalyses run(UnitT &Unit, AnalysisManager<UnitT> &AM) override {
    PreservedAnalyses PA = PreservedAnalyses::all();
    if (!this->isRequired() && isSkipped(D.Name, Unit))
      return PA;
    if (auto Unknown =
            Runner.Traps.run([&] { PA = this->Inner->run(Unit, AM); }))
      Runner.OnError(
          unregistered(D.Name, *Unknown, "add it with Registry::addAnalysis"));
    if constexpr (std::is_same_v<UnitT, MachineFunction>)
      if (D.isFull() && !PA.areAllPreserved())
        compat::preserveEach(PA, Unit, AM, [&](AnalysisKey *Key) {
          return D.KeepsWholeSet(PA, Key);
        });
    return PA;
  }

private:
  HandPortedRunner &Runner;
  const Declaration &D;
};

template <typename UnitT>
std::unique_ptr<compat::AnyPass<UnitT>>
HandPortedRunner::makeTwin(const Declaration &D) {
  PassManager<UnitT> PM;
  if constexpr (std::is_same_v<UnitT, Function>)
    D.AddFunctionTwin(PM);
  else if constexpr (std::is_same_v<UnitT, Module>)
    D.AddModuleTwin(PM);
  else
    D.AddTwin(PM);
  return std::make_unique<GatedTwin<UnitT>>(
      *this, D, std::move(compat::passesOf(PM).front()));
}

template std::unique_ptr<compat::AnyPass<Module>>
HandPortedRunner::makeTwin(const Declaration &);
template std::unique_ptr<compat::AnyPass<Function>>
HandPortedRunner::makeTwin(const Declaration &);
template std::unique_ptr<compat::AnyPass<MachineFunction>>
HandPortedRunner::makeTwin(const Declaration &);
