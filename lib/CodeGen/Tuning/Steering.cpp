#include "Compat/ClosedGate.h"
#include "Compat/LegacySchedule.h"
#include "Compat/Probe.h"
#include "Tuning/Levers.h"
#include "llvm/CodeGen/LiveVariables.h"
#include "llvm/CodeGen/MachineBlockFrequencyInfo.h"
#include "llvm/CodeGen/MachineBranchProbabilityInfo.h"
#include "llvm/CodeGen/MachineDomTreeUpdater.h"
#include "llvm/CodeGen/MachinePostDominators.h"
#include "llvm/IR/Function.h"

using namespace llvm;
using namespace passport;

using IsPulled = std::function<bool(Function &)>;

namespace {

/// Stands just before PHI elimination, and splits each critical edge on which a
/// PHI's value lives on. It updates the analyses that that pass preserves, and
/// the others end there.
class EdgeSplitter final : public MachineFunctionPass {
public:
  static inline char ID;
  explicit EdgeSplitter(IsPulled Applies)
      : MachineFunctionPass(ID), Applies(std::move(Applies)) {}

  StringRef getPassName() const override { return "passport-split-edges"; }

protected:
  void getAnalysisUsage(AnalysisUsage &AU) const override {
    AU.setPreservesAll();
    MachineFunctionPass::getAnalysisUsage(AU);
  }
  bool runOnMachineFunction(MachineFunction &MF) override;

private:
  IsPulled Applies;
};

} // namespace

/// Splitting an edge makes every operand of a PHI live on it, even one that is
/// undefined.
static void forgetUndefined(LiveVariables &Live, MachineBasicBlock &Edge,
                            MachineBasicBlock &Block) {
  SmallVector<Register> Undefined, Read;
  for (MachineInstr &Phi : Block.phis())
    for (unsigned I = 1; I != Phi.getNumOperands(); I += 2)
      if (const MachineOperand &Value = Phi.getOperand(I);
          Phi.getOperand(I + 1).getMBB() == &Edge)
        (Value.readsReg() ? Read : Undefined).push_back(Value.getReg());
  for (Register Reg : Undefined)
    if (!is_contained(Read, Reg) && !Live.isLiveIn(Reg, Block))
      Live.getVarInfo(Reg).AliveBlocks.reset(Edge.getNumber());
}

bool EdgeSplitter::runOnMachineFunction(MachineFunction &MF) {
  auto *Live = getAnalysisIfAvailable<LiveVariablesWrapperPass>();
  if (!Live || !Applies(MF.getFunction()) || skipFunction(MF.getFunction()))
    return false;
  auto *Tree = getAnalysisIfAvailable<MachineDominatorTreeWrapperPass>();
  auto *PostTree =
      getAnalysisIfAvailable<MachinePostDominatorTreeWrapperPass>();
  auto *Frequencies =
      getAnalysisIfAvailable<MachineBlockFrequencyInfoWrapperPass>();
  MachineDomTreeUpdater Trees(Tree ? &Tree->getDomTree() : nullptr,
                              PostTree ? &PostTree->getPostDomTree() : nullptr,
                              MachineDomTreeUpdater::UpdateStrategy::Lazy);
  bool Changed = false;
  for (MachineBasicBlock &Block : MF)
    for (MachineInstr &Phi : Block.phis())
      for (unsigned I = 1; I != Phi.getNumOperands() && !Block.isEHPad();
           I += 2) {
        // A copy of a value that ends here would be coalesced anyway.
        MachineBasicBlock &From = *Phi.getOperand(I + 1).getMBB();
        if (From.succ_size() == 1 ||
            !Live->getLV().isLiveOut(Phi.getOperand(I).getReg(), From))
          continue;
        MachineBasicBlock *Edge =
            From.SplitCriticalEdge(&Block, *this, nullptr, &Trees);
        Changed |= Edge != nullptr;
        if (Edge)
          forgetUndefined(Live->getLV(), *Edge, Block);
        if (Edge && Frequencies)
          Frequencies->getMBFI().onEdgeSplit(From, *Edge,
                                             MachineBranchProbabilityInfo());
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

void passport::steerPipeline(
    PMTopLevelManager &Top, LeverSet Wanted,
    const std::function<LeverSet(Function &)> &Choose) {
  std::vector<Pass *> Scheduled = compat::listScheduled(Top);
  for (auto [I, Lever] : enumerate(getLevers())) {
    LeverSet Bit = 1U << I;
    if (!(Wanted & Bit))
      continue;
    IsPulled Applies = [Choose, Bit](Function &F) { return Choose(F) & Bit; };
    for (Pass *P : Scheduled) {
      if (Lever.Omits.empty()) {
        if (runs(*P, "phi-node-elimination"))
          compat::slipIn(new EdgeSplitter(Applies), *P, /*After=*/false);
      } else if (runs(*P, Lever.Omits)) {
        auto Spare = std::make_shared<OptPassGate *>(&compat::getClosedGate());
        // The exchange after the pass undoes the one before it.
        for (bool After : {false, true})
          addProbe(*P, After, [Applies, Spare](Function &F) {
            LLVMContext &Ctx = F.getContext();
            if (Applies(F))
              Ctx.setOptPassGate(*std::exchange(*Spare, &Ctx.getOptPassGate()));
          });
      }
    }
  }
}
