// Legacy passes that cannot be ported, and one that can.

#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/CodeGen/GCMetadata.h"
#include "llvm/CodeGen/MachineFunctionPass.h"
#include "llvm/CodeGen/TargetPassConfig.h"
#include "llvm/IR/Module.h"

using namespace llvm;

void inspect(Pass &P);

namespace {

struct Waits : MachineFunctionPass {
  static inline char ID;
  Waits() : MachineFunctionPass(ID) {}
  bool runOnMachineFunction(MachineFunction &MF) override;
};

struct BlockCount : MachineFunctionPass {
  static inline char ID;
  unsigned Count = 0;
  BlockCount() : MachineFunctionPass(ID) {}
  bool runOnMachineFunction(MachineFunction &MF) override {
    Count = MF.size();
    return false;
  }
};

bool Waits::runOnMachineFunction(MachineFunction &) {
  return getAnalysis<BlockCount>().Count > 1;
}

struct HandsItselfOver : MachineFunctionPass {
  static inline char ID;
  HandsItselfOver() : MachineFunctionPass(ID) {}
  bool runOnMachineFunction(MachineFunction &) override {
    inspect(*this);
    return false;
  }
};

struct AsksConfig : MachineFunctionPass {
  static inline char ID;
  AsksConfig() : MachineFunctionPass(ID) {}
  bool runOnMachineFunction(MachineFunction &) override {
    return getAnalysis<TargetPassConfig>().getPassSubstitution(&ID).isValid();
  }
};

struct AsksOfOthers : FunctionPass {
  static inline char ID;
  AsksOfOthers() : FunctionPass(ID) {}
  bool hasLibrary(Function &Of) {
    return getAnalysis<TargetLibraryInfoWrapperPass>().getTLI(Of).has(
        LibFunc_puts);
  }
  bool runOnFunction(Function &F) override {
    return hasLibrary(F) && hasLibrary(*F.getParent()->begin());
  }
};

struct AddsGlobal : MachineFunctionPass {
  static inline char ID;
  AddsGlobal() : MachineFunctionPass(ID) {}
  bool doInitialization(Module &M) override {
    M.getOrInsertGlobal("mark", Type::getInt8Ty(M.getContext()));
    return true;
  }
  bool runOnMachineFunction(MachineFunction &) override { return false; }
};

struct MarksRoots : MachineFunctionPass {
  static inline char ID;
  MarksRoots() : MachineFunctionPass(ID) {}
  bool runOnMachineFunction(MachineFunction &MF) override {
    getAnalysis<GCModuleInfo>()
        .getFunctionInfo(MF.getFunction())
        .setFrameSize(0);
    return false;
  }
};

struct Idle : MachineFunctionPass {
  static inline char ID;
  Idle() : MachineFunctionPass(ID) {}
  bool runOnMachineFunction(MachineFunction &) override { return false; }
};

} // namespace
