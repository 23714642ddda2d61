#include "Compat/AllocationOrder.h"
#include "Compat/Assumptions.h"
#include "llvm/ADT/SmallSet.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/RegisterClassInfo.h"
#include "llvm/CodeGen/VirtRegMap.h"

using namespace llvm;
using namespace passport::compat;

AllocationOrderCopy::AllocationOrderCopy(Register Reg,
                                         const RegisterClassInfo &Classes,
                                         const VirtRegMap &VRM,
                                         const LiveRegMatrix &Matrix) {
  Order.Class = Classes.getOrder(VRM.getRegInfo().getRegClass(Reg));
  bool AreBinding = VRM.getTargetRegInfo().getRegAllocationHints(
      Reg, Order.Class, Order.Hints, VRM.getMachineFunction(), &VRM, &Matrix);
  Order.Limit = AreBinding ? 0 : int(Order.Class.size());
  listRegisters();
}

void AllocationOrderCopy::listRegisters() {
  Registers.assign(Order.Hints);
  for (MCPhysReg Phys : Order.Class.take_front(Order.Limit))
    if (!is_contained(Order.Hints, Phys))
      Registers.push_back(Phys);
}

Expected<const AllocationOrder &>
AllocationOrderCopy::fitInto(size_t Columns, const AllocationOrder &Given) {
  if (size() <= Columns)
    return Given;
  const auto &Theirs = reinterpret_cast<const Layout &>(Given);
  // The hints come last, as comparing them follows a pointer.
  if (Theirs.Class.data() != Order.Class.data() ||
      Theirs.Class.size() != Order.Class.size() ||
      Theirs.Limit != Order.Limit || Theirs.Hints != Order.Hints)
    return unknownLayout("the allocation order");
  SmallSet<MCPhysReg, 16> Seen;
  erase_if(Order.Hints,
           [&](MCPhysReg Hint) { return !Seen.insert(Hint).second; });
  listRegisters();
  return reinterpret_cast<const AllocationOrder &>(Order);
}

size_t AllocationOrderCopy::find(MCRegister Reg) const {
  return llvm::find(Registers, Reg.id()) - Registers.begin();
}

Error AllocationOrderCopy::check(size_t Column, MCRegister Chosen) const {
  if (Column < size() && Registers[Column] == Chosen.id())
    return Error::success();
  return unknownLayout("the allocation order");
}
