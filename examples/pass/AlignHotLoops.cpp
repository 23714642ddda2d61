// Aligns the hottest innermost loops to a cache line, under either manager:
//
//   llc-22 -load-pass-plugin=libAlignHotLoops.so -enable-new-pm in.ll
//   llc-22 -load-pass-plugin=libAlignHotLoops.so -passes=align-hot-loops in.mir

#include "passport/Plugin.h"
#include "llvm/CodeGen/MachineBlockFrequencyInfo.h"
#include "llvm/CodeGen/MachineLoopInfo.h"

using namespace llvm;

namespace {

/// The innermost loops that run at least 16 times for each call.
struct HotLoops {
  static constexpr StringLiteral Name = "hot-loops";
  SmallVector<MachineLoop *> Loops;

  static HotLoops compute(MachineFunction &, const MachineLoopInfo &All,
                          const MachineBlockFrequencyInfo &Frequencies) {
    HotLoops Hot;
    for (MachineLoop *L : All.getLoopsInPreorder())
      if (L->isInnermost() &&
          Frequencies.getBlockFreqRelativeToEntryBlock(L->getHeader()) >= 16)
        Hot.Loops.push_back(L);
    return Hot;
  }
};

struct AlignHotLoops {
  static constexpr StringLiteral Name = "align-hot-loops";
  using Preserves = passport::Analyses<CFGAnalyses, HotLoops>;
  Align Boundary;

  bool run(MachineFunction &MF, const HotLoops &Hot) const {
    bool Changed = false;
    for (MachineLoop *L : Hot.Loops) {
      MachineBasicBlock *Top = L->getTopBlock();
      if (MF.getFunction().hasOptSize() || Top->getAlignment() >= Boundary)
        continue;
      Top->setAlignment(Boundary);
      Changed = true;
    }
    return Changed;
  }
};

} // namespace

static void registerPasses(passport::Registry &R) {
  R.addPass<AlignHotLoops>(passport::after("block-placement"), Align(64));
}

PASSPORT_PLUGIN("align-hot-loops", registerPasses)
