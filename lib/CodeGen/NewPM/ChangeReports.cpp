#include "NewPM/ChangeReports.h"
#include "Compat/LegacySchedule.h"
#include "llvm/CodeGen/MachineModuleInfo.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace passport;

using FunctionSizes = StringMap<std::pair<unsigned, unsigned>>;

void passport::reportChanges(Pass &Legacy, Module &M,
                             function_ref<void()> Run) {
  if (!M.shouldEmitInstrCountChangedRemark())
    return Run();
  PMDataManager &Manager = compat::managerOf(Legacy);
  FunctionSizes Sizes;
  unsigned Before = Manager.initSizeRemarkInfo(M, Sizes);
  Run();
  if (int64_t Delta = int64_t(M.getInstructionCount()) - Before)
    Manager.emitInstrCountChangedRemark(&Legacy, M, Delta, Before, Sizes);
}

void passport::reportChanges(Pass &Legacy, Function &F,
                             function_ref<void()> Run) {
  Module &M = *F.getParent();
  if (!M.shouldEmitInstrCountChangedRemark())
    return Run();
  unsigned Before = F.getInstructionCount();
  Run();
  int64_t Delta = int64_t(F.getInstructionCount()) - Before;
  if (!Delta)
    return;
  // Counting the whole module is slow, so it waits for a change.
  PMDataManager &Manager = compat::managerOf(Legacy);
  FunctionSizes Sizes;
  unsigned Total = Manager.initSizeRemarkInfo(M, Sizes);
  Sizes[F.getName()].first = Before;
  Manager.emitInstrCountChangedRemark(&Legacy, M, Delta, Total - Delta, Sizes,
                                      &F);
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

void passport::reportChanges(Pass &Legacy, MachineFunction &MF,
                             function_ref<void()> Run) {
  Impersonator Reporter(Legacy, Run);
  static_cast<FunctionPass &>(Reporter).runOnFunction(MF.getFunction());
}
