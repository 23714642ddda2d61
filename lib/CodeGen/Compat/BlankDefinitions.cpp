#include "Compat/BlankDefinitions.h"
#include "Compat/PrivateMember.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"

using namespace llvm;

namespace passport::compat {

PASSPORT_EXPOSE(DefinedFunction, ReachingDefInfo::MF);
PASSPORT_EXPOSE(DefinedRegisters, ReachingDefInfo::TRI);
PASSPORT_EXPOSE(DefinitionsByBlock, ReachingDefInfo::MBBReachingDefs);
PASSPORT_EXPOSE(InstructionNumbers, ReachingDefInfo::InstIds);

// LLVM gives an unreachable block just such an empty entry.
std::unique_ptr<ReachingDefInfo> makeBlankDefinitions(MachineFunction &MF) {
  auto Info = std::make_unique<ReachingDefInfo>();
  (*Info).*memberOf(DefinedFunction()) = &MF;
  (*Info).*memberOf(DefinedRegisters()) = MF.getSubtarget().getRegisterInfo();
  ((*Info).*memberOf(DefinitionsByBlock())).init(MF.getNumBlockIDs());
#ifndef NDEBUG
  // Such an LLVM asserts that it has seen each instruction.
  for (MachineBasicBlock &Block : MF)
    for (MachineInstr &MI : Block)
      ((*Info).*memberOf(InstructionNumbers())).try_emplace(&MI, 0);
#endif
  return Info;
}

} // namespace passport::compat
