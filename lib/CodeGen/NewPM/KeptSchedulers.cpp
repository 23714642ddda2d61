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
  explicit Schedulers(RunState &State) : State(State) {}

  PreservedAnalyses run(MachineFunction &MF,
                        MachineFunctionAnalysisManager &AM) override {
    const BitVector &Reserved = MF.getRegInfo().getReservedRegs();
    auto Found = find_if(Entries, [&](const Entry &E) {
      return E.Subtarget == &MF.getSubtarget() && E.Reserved == Reserved;
    });
    if (Found == Entries.end()) {
      Entries.push_front(
          {&MF.getSubtarget(), Reserved, &State.Extensions.getTargetMachine()});
    } else if (Found != Entries.begin()) {
      Entries.splice(Entries.begin(), Entries, Found);
      ++State.Counts.KeptSchedulers;
    }
    return Entries.front().Scheduler.run(MF, AM);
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

  RunState &State;
  /// The one last used comes first.
  std::list<Entry> Entries;
};

} // namespace

bool passport::gainsByKeptSchedulers(const Step &Planned,
                                     const TargetMachine &TM) {
  return Planned.Name == "machine-scheduler" &&
         TM.getTargetTriple().isAArch64();
}

StepPass<MachineFunction> passport::makeKeptSchedulers(RunState &State) {
  return std::make_unique<Schedulers>(State);
}
