#include "Tuning/Steering.h"
#include "Compat/ClosedGate.h"
#include "Compat/LegacySchedule.h"
#include "Compat/Probe.h"
#include "Tuning/Levers.h"
#include "passport/MachinePass.h"
#include "llvm/IR/Module.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;
using namespace passport;

using IsPulled = std::function<bool(Function &)>;

namespace {

class LeverPass final : public MachineFunctionPass {
public:
  static inline char ID;
  LeverPass(const PipelineLever &Lever, IsPulled Applies)
      : MachineFunctionPass(ID), Name(("passport-" + Lever.Name).str()),
        Act(Lever.Act), Applies(std::move(Applies)) {}

  StringRef getPassName() const override { return Name; }

protected:
  void getAnalysisUsage(AnalysisUsage &AU) const override {
    AU.setPreservesAll();
    MachineFunctionPass::getAnalysisUsage(AU);
  }
  bool runOnMachineFunction(MachineFunction &MF) override {
    return Applies(MF.getFunction()) && !skipFunction(MF.getFunction()) &&
           Act(MF, *this);
  }

private:
  std::string Name;
  PipelineLever::Action *Act;
  IsPulled Applies;
};

class EditPass final : public ModulePass {
public:
  static inline char ID;
  EditPass(const PipelineLever &Lever, IsPulled Applies, const Registry &R)
      : ModulePass(ID), Name(("passport-" + Lever.Name).str()),
        Change(Lever.Change), Applies(std::move(Applies)), R(R) {}

  StringRef getPassName() const override { return Name; }
  bool runOnModule(Module &M) override;

private:
  std::string Name;
  PipelineLever::Edit *Change;
  IsPulled Applies;
  const Registry &R;
};

} // namespace

bool EditPass::runOnModule(Module &M) {
  if (R.getTargetMachine().getOptLevel() == CodeGenOptLevel::None)
    return false;
  bool Changed = false;
  for (Function &F : M) {
    if (!Applies(F) || F.hasOptNone())
      continue;
    Change(F, R);
    Changed = true;
  }
  return Changed;
}

/// Whether \p P is the pass of that name, or a manager of loop passes with it.
static bool runs(Pass &P, StringRef Name) {
  PMDataManager *Loops = P.getAsPMDataManager();
  if (!Loops)
    return compat::nameOf(P) == Name;
  return any_of(compat::passesOf(*Loops),
                [&](Pass *Inner) { return runs(*Inner, Name); });
}

static void omit(Pass &P, const IsPulled &Applies) {
  auto Spare = std::make_shared<OptPassGate *>(&compat::getClosedGate());
  // The exchange after the pass undoes the one before it.
  for (bool After : {false, true})
    addProbe(P, After, [Applies, Spare](Function &F) {
      LLVMContext &Ctx = F.getContext();
      if (Applies(F))
        Ctx.setOptPassGate(*std::exchange(*Spare, &Ctx.getOptPassGate()));
    });
}

static void actBeside(Pass &P, const PipelineLever &Lever,
                      const IsPulled &Applies, const Registry &R) {
  bool After = Lever.Where == PipelineLever::After;
  if (Lever.Where == PipelineLever::AtStart)
    return compat::slipIn(new EditPass(Lever, Applies, R), P, After);
  if (Lever.Act)
    return compat::slipIn(new LeverPass(Lever, Applies), P, After);
  addProbe(P, After, [Applies, &Lever](Function &F) {
    if (Applies(F))
      F.addFnAttr(Lever.Attribute, Lever.Value);
  });
}

void passport::steerPipeline(PMTopLevelManager &Top, LeverSet Wanted,
                             const Registry &R) {
  std::vector<Pass *> Scheduled = compat::listScheduled(Top);
  auto ForEachWanted = [&](auto Obey) {
    for (auto [I, Lever] : enumerate(getLevers()))
      if (LeverSet Bit = 1U << I; Wanted & Bit)
        Obey(Lever, [&R, Bit](Function &F) {
          return R.getProvider<PulledLevers>(*F.getParent())->Of.lookup(&F) &
                 Bit;
        });
  };
  // Actions go in first, so that none comes between a pass and its gate.
  ForEachWanted([&](const PipelineLever &Lever, const IsPulled &Applies) {
    auto Last = find_if(reverse(Scheduled),
                        [&](Pass *P) { return runs(*P, Lever.Pass); });
    if (Lever.Where != PipelineLever::Omitting && Last != Scheduled.rend())
      actBeside(**Last, Lever, Applies, R);
  });
  ForEachWanted([&](const PipelineLever &Lever, const IsPulled &Applies) {
    for (Pass *P : Scheduled)
      if (Lever.Where == PipelineLever::Omitting && runs(*P, Lever.Pass))
        omit(*P, Applies);
  });
}
