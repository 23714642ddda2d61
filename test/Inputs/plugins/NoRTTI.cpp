// Built without RTTI, and knows nothing of Passport. It places an IR pass and a
// machine pass by LLVM's own hook.

#include "llvm/CodeGen/MachineFunctionPass.h"
#include "llvm/CodeGen/Passes.h"
#include "llvm/CodeGen/TargetPassConfig.h"
#include "llvm/IR/Function.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Target/RegisterTargetPassConfigCallback.h"

using namespace llvm;

static cl::opt<bool> Breaks("breaks-ir");

namespace {

struct Widen : MachineFunctionPass {
  static inline char ID;
  Widen() : MachineFunctionPass(ID) {}

protected:
  bool runOnMachineFunction(MachineFunction &MF) override {
    MF.setAlignment(Align(MF.getAlignment().value() * 512));
    return true;
  }
};

/// It never admits to a change.
struct Deny : FunctionPass {
  static inline char ID;
  Deny() : FunctionPass(ID) {}

  bool runOnFunction(Function &F) override {
    if (Breaks)
      new UnreachableInst(F.getContext(), F.front().begin());
    return false;
  }
};

} // namespace

static const RegisterTargetPassConfigCallback
    Hook([](TargetMachine &, PassManagerBase &, TargetPassConfig *Config) {
      Config->insertPass(&GCLoweringID, new Deny());
      Config->insertPass(&FEntryInserterID, new Widen());
    });
