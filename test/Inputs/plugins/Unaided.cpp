// Hand-made ports whose slips show only where the twin gets no more than LLVM's
// own new manager gives, or only with certain analyses at hand. With -mended it
// is the same port without the slip.

#include "passport/Plugin.h"
#include "llvm/Analysis/CycleAnalysis.h"
#include "llvm/Analysis/DominanceFrontier.h"
#include "llvm/CodeGen/LiveIntervals.h"
#include "llvm/CodeGen/MachineFunctionAnalysis.h"
#include "llvm/CodeGen/MachineFunctionPass.h"
#include "llvm/CodeGen/MachineInstrBuilder.h"
#include "llvm/CodeGen/MachineLoopInfo.h"
#include "llvm/CodeGen/MachineModuleInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/CommandLine.h"
#include <csignal>

using namespace llvm;
using Manager = MachineFunctionAnalysisManager;

static cl::opt<std::string> Slip("slip");
static cl::opt<bool> Mended("mended");

static bool slips(StringRef Name) { return Slip == Name && !Mended; }

static bool pad(MachineFunction &MF, SlotIndexes *Indexes) {
  const TargetInstrInfo &TII = *MF.getSubtarget().getInstrInfo();
  MachineInstr *Nop = BuildMI(MF.front(), MF.front().begin(), DebugLoc(),
                              TII.get(TII.getNop().getOpcode()));
  if (Indexes)
    Indexes->insertMachineInstrInMaps(*Nop);
  return true;
}

static void warn(MachineFunction &MF) {
  MF.getFunction().getContext().diagnose(
      DiagnosticInfoGeneric("padded", DS_Warning));
}

static bool splitLoops(Module &M) {
  for (Function &F : M)
    for (BasicBlock &Block : F)
      if (is_contained(successors(&Block), &Block))
        Block.splitBasicBlock(Block.getTerminator());
  return true;
}

namespace {

struct Legacy : MachineFunctionPass {
  static inline char ID;
  Legacy() : MachineFunctionPass(ID) {}

  bool doFinalization(Module &M) override {
    if (slips("finalization"))
      M.getContext().diagnose(DiagnosticInfoGeneric("done", DS_Warning));
    return false;
  }

  bool doInitialization(Module &M) override {
    if (slips("initialization"))
      M.appendModuleInlineAsm(StringRef(".globl padded"));
    return MachineFunctionPass::doInitialization(M);
  }

protected:
  void getAnalysisUsage(AnalysisUsage &AU) const override {
    AU.addPreserved<SlotIndexesWrapperPass>();
    AU.addUsedIfAvailable<LiveIntervalsWrapperPass>();
    AU.addUsedIfAvailable<MachineLoopInfoWrapperPass>();
    MachineFunctionPass::getAnalysisUsage(AU);
  }

  bool runOnMachineFunction(MachineFunction &MF) override {
    if (Slip == "warning")
      warn(MF);
    auto *Indexes = getAnalysisIfAvailable<SlotIndexesWrapperPass>();
    return pad(MF, Indexes ? &Indexes->getSI() : nullptr);
  }
};

struct Twin : PassInfoMixin<Twin> {
  static bool isRequired() { return true; }

  static PreservedAnalyses run(MachineFunction &MF, Manager &AM) {
    if (Slip == "warning" && Mended)
      warn(MF);
    if (slips("unchecked") && !AM.getCachedResult<MachineLoopAnalysis>(MF))
      std::raise(SIGSEGV);
    bool Forgets =
        slips("uncached") || (slips("by-intervals") &&
                              !AM.getCachedResult<LiveIntervalsAnalysis>(MF));
    pad(MF, Forgets ? nullptr : AM.getCachedResult<SlotIndexesAnalysis>(MF));
    return getMachineFunctionPassPreservedAnalyses()
        .preserve<SlotIndexesAnalysis>();
  }
};

struct ModuleLegacy : ModulePass {
  static inline char ID;
  ModuleLegacy() : ModulePass(ID) {}

  void getAnalysisUsage(AnalysisUsage &AU) const override {
    AU.addRequired<MachineModuleInfoWrapperPass>();
    AU.setPreservesAll();
  }

  bool runOnModule(Module &M) override {
    for (Function &F : M)
      if (MachineFunction *MF = getAnalysis<MachineModuleInfoWrapperPass>()
                                    .getMMI()
                                    .getMachineFunction(F))
        pad(*MF, nullptr);
    return true;
  }
};

struct ModuleTwin : PassInfoMixin<ModuleTwin> {
  static bool isRequired() { return true; }

  static PreservedAnalyses run(Module &M, ModuleAnalysisManager &AM) {
    auto &Functions =
        AM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
    for (Function &F : M) {
      auto *Held = Functions.getCachedResult<MachineFunctionAnalysis>(F);
      MachineFunction *MF = Held ? &Held->getMF() : nullptr;
      if (slips("module-lookup"))
        MF = AM.getResult<MachineModuleAnalysis>(M).getMMI().getMachineFunction(
            F);
      if (MF)
        pad(*MF, nullptr);
    }
    return slips("module-none") ? PreservedAnalyses::none()
                                : PreservedAnalyses::all();
  }
};

struct SplitLegacy : ModulePass {
  static inline char ID;
  SplitLegacy() : ModulePass(ID) {}
  bool runOnModule(Module &M) override { return splitLoops(M); }
};

struct SplitTwin : PassInfoMixin<SplitTwin> {
  static bool isRequired() { return true; }

  static PreservedAnalyses run(Module &M, ModuleAnalysisManager &) {
    splitLoops(M);
    PreservedAnalyses PA;
    PA.preserve<FunctionAnalysisManagerModuleProxy>();
    if (slips("split-tree"))
      PA.preserve<DominatorTreeAnalysis>();
    if (slips("split-cycles"))
      PA.preserve<CycleAnalysis>();
    if (slips("split-frontiers"))
      PA.preserve<DominanceFrontierAnalysis>();
    return PA;
  }
};

} // namespace

static void registerPasses(passport::Registry &R) {
  if (StringRef(Slip).starts_with("split-"))
    R.addLegacyPass<SplitLegacy, SplitTwin>(
        "ported", passport::after("pre-isel-intrinsic-lowering"));
  else if (StringRef(Slip).starts_with("module-"))
    R.addLegacyPass<ModuleLegacy, ModuleTwin>(
        "ported", passport::after("block-placement"));
  else
    R.addLegacyPass<Legacy, Twin>("ported", passport::after("machine-cse"));
}

PASSPORT_PLUGIN("unaided", registerPasses)
