#include "Compat/BlankDefinitions.h"
#include "Compat/PrivateMember.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"

using namespace llvm;

namespace passport::compat {

PASSPORT_EXPOSE(DefinedFunction, ReachingDefInfo::MF);
PASSPORT_EXPOSE(DefinedRegisters, ReachingDefInfo::TRI);
PASSPORT_EXPOSE(DefinitionsByBlock, ReachingDefInfo::MBBReachingDefs);

// LLVM gives an unreachable block just such an empty entry.
std::unique_ptr<ReachingDefInfo> makeBlankDefinitions(MachineFunction &MF) {
  auto Info = std::make_unique<ReachingDefInfo>();
  (*Info).*memberOf(DefinedFunction()) = &MF;
  (*Info).*memberOf(DefinedRegisters()) = MF.getSubtarget().getRegisterInfo();
  ((*Info).*memberOf(DefinitionsByBlock())).init(MF.getNumBlockIDs());
  return Info;
}

} // namespace passport::compat
