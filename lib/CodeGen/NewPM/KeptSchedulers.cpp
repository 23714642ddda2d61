#include "NewPM/KeptSchedulers.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/MachineScheduler.h"
#include "llvm/Target/TargetMachine.h"
#include <list>

using namespace llvm;
using namespace passport;

namespace {

class Schedulers final : public compat::AnyPass<MachineFunction> {
public:
  explicit Schedulers(const TargetMachine &TM) : TM(TM) {}

  PreservedAnalyses run(MachineFunction &MF,
                        MachineFunctionAnalysisManager &AM) override {
    const BitVector &Reserved = MF.getRegInfo().getReservedRegs();
    for (Entry &E : Entries)
      if (E.Subtarget == &MF.getSubtarget() && E.Reserved == Reserved)
        return E.Scheduler.run(MF, AM);
    Entries.push_back({&MF.getSubtarget(), Reserved, &TM});
    return Entries.back().Scheduler.run(MF, AM);
  }

  StringRef name() const override { return MachineSchedulerPass::name(); }
  bool isRequired() const override { return false; }
  void printPipeline(raw_ostream &OS,
                     function_ref<StringRef(StringRef)> MapName) override {
    OS << MapName(name());
  }

private:
  struct Entry {
    const TargetSubtargetInfo *Subtarget;
    BitVector Reserved;
    MachineSchedulerPass Scheduler;
  };

  const TargetMachine &TM;
  std::list<Entry> Entries;
};

} // namespace

bool passport::gainsByKeptSchedulers(const Step &Planned,
                                     const TargetMachine &TM) {
  return Planned.Name == "machine-scheduler" &&
         TM.getTargetTriple().isAArch64();
}

StepPass<MachineFunction> passport::makeKeptSchedulers(TargetMachine &TM) {
  return std::make_unique<Schedulers>(TM);
}
