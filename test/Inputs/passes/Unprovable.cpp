// Legacy passes whose ports compile, and cannot be proven.

#include "llvm/CodeGen/MachineFunctionPass.h"

using namespace llvm;

namespace {

struct Idle : MachineFunctionPass {
  static inline char ID;
  Idle() : MachineFunctionPass(ID) {}
  bool runOnMachineFunction(MachineFunction &) override { return false; }
};

/// A port renames the method, and so changes the code.
struct ReadsItsName : MachineFunctionPass {
  static inline char ID;
  ReadsItsName() : MachineFunctionPass(ID) {}
  bool runOnMachineFunction(MachineFunction &MF) override {
    MF.setAlignment(Align(16 * PowerOf2Ceil(sizeof(__func__))));
    return true;
  }
};

} // namespace
