#include "NewPM/ChangeReports.h"
#include "Compat/LegacySchedule.h"
#include "Compat/Release.h"
#include "llvm/CodeGen/MachineModuleInfo.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace passport;

ReportedSizes::ReportedSizes(Module &M)
    : IsWanted(M.shouldEmitInstrCountChangedRemark()) {
  if (IsWanted)
    for (Function &F : M)
      InModule[F.getName()] = {F.getInstructionCount(), 0};
}

void ReportedSizes::begin(Function &F) {
  if (IsWanted)
    OfFunction = F.getInstructionCount();
}

void ReportedSizes::reportChanges(Pass &Legacy, Module &M,
                                  function_ref<void()> Run) {
  if (!IsWanted)
    return compat::printChanges(Legacy, M, Run);
  unsigned Before = M.getInstructionCount();
  compat::printChanges(Legacy, M, Run);
  if (int64_t Delta = int64_t(M.getInstructionCount()) - Before)
    compat::managerOf(Legacy).emitInstrCountChangedRemark(&Legacy, M, Delta,
                                                          Before, InModule);
}

void ReportedSizes::reportChanges(Pass &Legacy, Function &F,
                                  function_ref<void()> Run) {
  if (!IsWanted)
    return compat::printChanges(Legacy, F, Run);
  unsigned Before = F.getInstructionCount();
  compat::printChanges(Legacy, F, Run);
  int64_t Delta = int64_t(F.getInstructionCount()) - Before;
  if (!Delta)
    return;
  // Counting the whole module is slow, so it waits for a change.
  Module &M = *F.getParent();
  StringMap<std::pair<unsigned, unsigned>> Own = {
      {F.getName(), {OfFunction, 0}}};
  compat::managerOf(Legacy).emitInstrCountChangedRemark(
      &Legacy, M, Delta, M.getInstructionCount() - Delta, Own, &F);
  OfFunction = Own[F.getName()].first;
}

namespace {

/// MachineFunctionPass::runOnFunction makes the reports for machine code.
class Impersonator final : public MachineFunctionPass {
public:
  Impersonator(Pass &Legacy, function_ref<void()> Run)
      : MachineFunctionPass(
            *static_cast<char *>(const_cast<void *>(Legacy.getPassID()))),
        Name(Legacy.getPassName()), Run(Run) {
    PMDataManager &Manager = compat::managerOf(Legacy);
    setResolver(new AnalysisResolver(Manager));
    AnalysisID Info = &MachineModuleInfoWrapperPass::ID;
    getResolver()->addAnalysisImplsPair(
        Info, Manager.findAnalysisPass(Info, /*Direction=*/true));
  }

  StringRef getPassName() const override { return Name; }

protected:
  bool runOnMachineFunction(MachineFunction &) override {
    Run();
    return true;
  }

private:
  StringRef Name;
  function_ref<void()> Run;
};

} // namespace

void ReportedSizes::reportChanges(Pass &Legacy, MachineFunction &MF,
                                  function_ref<void()> Run) {
  Impersonator Reporter(Legacy, Run);
  compat::printChanges(Reporter, MF.getFunction(), [&] {
    static_cast<FunctionPass &>(Reporter).runOnFunction(MF.getFunction());
  });
}
