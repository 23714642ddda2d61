#include "Port/HandPorted.h"
#include "Compat/Symbols.h"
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
    if (Entry.Declared->AddTwin)
      for (const compat::StaticMember &Key :
           compat::findStaticMembers(Entry.Declared->LegacyID, "Key"))
        Traps.add(FAM, MFAM, static_cast<AnalysisKey *>(Key.Address),
                  Key.Class);
}

class HandPortedRunner::GatedTwin final
    : public compat::WrappingPass<MachineFunction> {
public:
  GatedTwin(HandPortedRunner &Runner, StringRef LegacyName, Pointer Twin)
      : WrappingPass(std::move(Twin)), Runner(Runner), LegacyName(LegacyName) {}

  PreservedAnalyses run(MachineFunction &MF,
                        MachineFunctionAnalysisManager &AM) override {
    PreservedAnalyses PA = PreservedAnalyses::all();
    if (!isRequired() && isSkipped(LegacyName, MF.getFunction()))
      return PA;
    if (auto Unknown = Runner.Traps.run([&] { PA = Inner->run(MF, AM); }))
      Runner.OnError(unregistered(LegacyName, *Unknown,
                                  "add it with Registry::addAnalysis"));
    return PA;
  }

private:
  HandPortedRunner &Runner;
  StringRef LegacyName;
};

std::unique_ptr<compat::AnyPass<MachineFunction>>
HandPortedRunner::makeTwin(const Declaration &D) {
  MachineFunctionPassManager PM;
  D.AddTwin(PM);
  return std::make_unique<GatedTwin>(*this, D.Name,
                                     std::move(compat::passesOf(PM).front()));
}
