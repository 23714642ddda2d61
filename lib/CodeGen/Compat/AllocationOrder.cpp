#include "Compat/AllocationOrder.h"
#include "Compat/Assumptions.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/RegisterClassInfo.h"
#include "llvm/CodeGen/VirtRegMap.h"

using namespace llvm;
using namespace passport::compat;

// It has the hints, and then, unless they are binding, the rest of the class.
AllocationOrderCopy::AllocationOrderCopy(Register Reg,
                                         const RegisterClassInfo &Classes,
                                         const VirtRegMap &VRM,
                                         const LiveRegMatrix &Matrix) {
  ArrayRef<MCPhysReg> Class =
      Classes.getOrder(VRM.getRegInfo().getRegClass(Reg));
  if (VRM.getTargetRegInfo().getRegAllocationHints(
          Reg, Class, Registers, VRM.getMachineFunction(), &VRM, &Matrix))
    return;
  size_t Hints = Registers.size();
  for (MCPhysReg Phys : Class)
    if (!is_contained(ArrayRef(Registers).take_front(Hints), Phys))
      Registers.push_back(Phys);
}

size_t AllocationOrderCopy::find(MCRegister Reg) const {
  return llvm::find(Registers, Reg.id()) - Registers.begin();
}

Error AllocationOrderCopy::check(size_t Column, MCRegister Chosen) const {
  if (Column < size() && Registers[Column] == Chosen.id())
    return Error::success();
  return unknownLayout("the allocation order");
}
