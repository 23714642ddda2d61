// A legacy pass that knows nothing of Passport. To port it, and prove the port:
//
//   passport port AlignLoops.cpp --prove=loops.ll --at=after:block-placement

#include "llvm/CodeGen/MachineFunctionPass.h"
#include "llvm/CodeGen/MachineLoopInfo.h"

using namespace llvm;

namespace {
class AlignLoops : public MachineFunctionPass {
public:
  static char ID;
  AlignLoops() : MachineFunctionPass(ID) {}

  void getAnalysisUsage(AnalysisUsage &AU) const override {
    AU.addRequired<MachineLoopInfoWrapperPass>();
    AU.setPreservesCFG();
    MachineFunctionPass::getAnalysisUsage(AU);
  }

  bool runOnMachineFunction(MachineFunction &MF) override;
};
} // namespace

char AlignLoops::ID = 0;
static RegisterPass<AlignLoops> Registration("align-loops", "Align loops");

bool AlignLoops::runOnMachineFunction(MachineFunction &MF) {
  if (skipFunction(MF.getFunction()))
    return false;

  MachineLoopInfo &Loops = getAnalysis<MachineLoopInfoWrapperPass>().getLI();
  for (MachineLoop *L : Loops)
    L->getTopBlock()->setAlignment(Align(64));
  return !Loops.empty();
}
