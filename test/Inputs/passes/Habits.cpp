// Legacy passes with the habits of real ones. Each makes what it learns show in
// the code, so that a port that loses it gives other bytes.

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ProfileSummaryInfo.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/CodeGen/LazyMachineBlockFrequencyInfo.h"
#include "llvm/CodeGen/MachineDominators.h"
#include "llvm/CodeGen/MachineFunctionPass.h"
#include "llvm/CodeGen/MachineLoopInfo.h"
#include "llvm/CodeGen/MachinePostDominators.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetPassConfig.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Debug.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

#define DEBUG_TYPE "habits"

static cl::opt<bool> UseExits("habits-use-exits", cl::init(true));

static bool pad(MachineBasicBlock &Block, unsigned Count) {
  const TargetInstrInfo &TII =
      *Block.getParent()->getSubtarget().getInstrInfo();
  for (unsigned I = 0; I != Count; ++I)
    TII.insertNoop(Block, Block.getFirstTerminator());
  return Count != 0;
}

namespace {

/// Fetches in a helper, if at hand, and on an option's say.
class PadLoops : public MachineFunctionPass {
  MachineDominatorTree *MDT = nullptr;
  SmallVector<MachineBasicBlock *> Headers;

public:
  static char ID; // Identifies the pass.
  PadLoops() : MachineFunctionPass(ID) {}

  void getAnalysisUsage(AnalysisUsage &AU) const override;
  MachineFunctionProperties getRequiredProperties() const override {
    return MachineFunctionProperties().setNoVRegs();
  }
  StringRef getPassName() const override { return "Pad loops"; }

private:
  bool runOnMachineFunction(MachineFunction &MF) override;
  unsigned weigh(MachineBasicBlock &Block) const;
};

/// Carries a count from one function to the next.
struct NumberFunctions : MachineFunctionPass {
  static char ID;
  unsigned Step;
  unsigned Seen;

  explicit NumberFunctions(unsigned Step = 1)
      : MachineFunctionPass(ID), Step(Step), Seen(0) {}

  bool runOnMachineFunction(MachineFunction &MF) override {
    Seen += Step;
    return pad(MF.front(), Seen);
  }
};

/// Works before the first function and after the last.
class CountGlobals final : public MachineFunctionPass {
  unsigned Globals = 0, Padded = 0;

public:
  static char ID;
  CountGlobals() : MachineFunctionPass(ID) {}

  bool doInitialization(Module &M) override {
    Globals = M.global_size();
    return false;
  }
  bool doFinalization(Module &M) override {
    if (Padded)
      errs() << "padded " << Padded << " of " << M.size() << '\n';
    return false;
  }
  bool runOnMachineFunction(MachineFunction &MF) override {
    if (MF.empty() || skipFunction(MF.getFunction()))
      return false;
    ++Padded;
    return pad(MF.back(), Globals);
  }
};

/// Does less for an optnone function, and asks late for what is dear.
struct PadHotBlocks : MachineFunctionPass {
  static char ID;
  PadHotBlocks() : MachineFunctionPass(ID) {}

  void getAnalysisUsage(AnalysisUsage &AU) const override {
    AU.addRequired<LazyMachineBlockFrequencyInfoPass>()
        .addRequired<ProfileSummaryInfoWrapperPass>();
    AU.setPreservesCFG();
    MachineFunctionPass::getAnalysisUsage(AU);
  }

  bool runOnMachineFunction(MachineFunction &MF) override {
    ProfileSummaryInfo &PSI =
        getAnalysis<ProfileSummaryInfoWrapperPass>().getPSI();
    pad(MF.front(), PSI.hasProfileSummary() ? 2 : 1);
    if (skipFunction(MF.getFunction()))
      return true;
    auto &Lazy = getAnalysis<LazyMachineBlockFrequencyInfoPass>();
    for (MachineBasicBlock &Block : MF)
      pad(Block, Lazy.getBFI().getBlockFreqRelativeToEntryBlock(&Block) > 2);
    return true;
  }
};

/// One algorithm, run as two passes.
class PadEndsBase : public MachineFunctionPass {
  bool AtStart;

public:
  PadEndsBase(char &ID, bool AtStart)
      : MachineFunctionPass(ID), AtStart(AtStart) {}

  bool runOnMachineFunction(MachineFunction &MF) override {
    if (skipFunction(MF.getFunction()))
      return false;
    return pad(AtStart ? MF.front() : MF.back(), AtStart ? 1 : 3);
  }
};

struct PadStart : PadEndsBase {
  static char ID;
  PadStart() : PadEndsBase(ID, true) {}
};

struct PadEnd : PadEndsBase {
  static char ID;
  PadEnd() : PadEndsBase(ID, false) {}

  MachineFunctionProperties getClearedProperties() const override {
    return MachineFunctionProperties().setTracksDebugUserValues();
  }
};

/// An IR pass, which knows its target.
struct AlignByTarget : FunctionPass {
  static char ID;
  AlignByTarget() : FunctionPass(ID) {}

  void getAnalysisUsage(AnalysisUsage &AU) const override {
    AU.addRequired<LoopInfoWrapperPass>();
    AU.addRequired<TargetTransformInfoWrapperPass>();
    AU.addPreserved<LoopInfoWrapperPass>();
    AU.setPreservesCFG();
  }

  unsigned countRegisters(const Function &Of) {
    return getAnalysis<TargetTransformInfoWrapperPass>()
        .getTTI(Of)
        .getNumberOfRegisters(0);
  }

  bool runOnFunction(Function &F) override {
    if (skipFunction(F))
      return false;
    auto *TPC = getAnalysisIfAvailable<TargetPassConfig>();
    if (!TPC || getAnalysis<LoopInfoWrapperPass>().getLoopInfo().empty())
      return false;
    const TargetMachine &TM = TPC->getTM<TargetMachine>();
    F.setAlignment(
        Align(PowerOf2Ceil(countRegisters(F)) * TM.getPointerSize(0)));
    return true;
  }
};

} // namespace

char PadLoops::ID = 0;
char NumberFunctions::ID = 0;
char CountGlobals::ID = 0;
char PadHotBlocks::ID = 0;
char PadStart::ID = 0;
char PadEnd::ID = 0;
char AlignByTarget::ID = 0;

static RegisterPass<PadLoops> Registered("pad-loops", "Pad loops");

void PadLoops::getAnalysisUsage(AnalysisUsage &AU) const {
  AU.addRequired<MachineLoopInfoWrapperPass>();
  AU.addRequired<MachineDominatorTreeWrapperPass>();
  if (UseExits)
    AU.addRequired<MachinePostDominatorTreeWrapperPass>();
  AU.addPreservedID(MachineLoopInfoID);
  AU.setPreservesCFG();
  MachineFunctionPass::getAnalysisUsage(AU);
}

unsigned PadLoops::weigh(MachineBasicBlock &Block) const {
  // Deeper   loops   weigh   more.
  unsigned Weight =
      getAnalysis<MachineLoopInfoWrapperPass>().getLI().getLoopDepth(&Block);
  if (UseExits)
    Weight += getAnalysis<MachinePostDominatorTreeWrapperPass>()
                  .getPostDomTree()
                  .getNode(&Block)
                  ->getLevel();
  return Weight + MDT->getNode(&Block)->getLevel();
}

bool PadLoops::runOnMachineFunction(MachineFunction &MF) {
  LLVM_DEBUG(dbgs() << getPassName() << ": " << MF.getName() << '\n');
  if (skipFunction(MF.getFunction()))
    return false;

  MDT = &getAnalysis<MachineDominatorTreeWrapperPass>().getDomTree();
  auto *Wrapper =
      getAnalysisIfAvailable<MachineBlockFrequencyInfoWrapperPass>();
  MachineBlockFrequencyInfo *MBFI = Wrapper ? &Wrapper->getMBFI() : nullptr;

  Headers.clear();
  for (MachineBasicBlock &Block : MF)
    if (Block.pred_size() > 1)
      Headers.push_back(&Block);
  bool Changed = false;
  for (MachineBasicBlock *Block : Headers)
    Changed |= pad(*Block, weigh(*Block) + (MBFI ? 1 : 0));
#ifdef EXPENSIVE_CHECKS
  assert(PadLoops::weigh(MF.front()) < 100);
#endif
  return Changed;
}
