// LLVM's AllocationOrder is in no installed header, and an advisor cannot walk
// the one that it is given. This is a copy of how it is made.

#ifndef PASSPORT_COMPAT_ALLOCATIONORDER_H
#define PASSPORT_COMPAT_ALLOCATIONORDER_H

#include "llvm/CodeGen/Register.h"
#include "llvm/Support/Error.h"

namespace llvm {
class AllocationOrder;
class LiveRegMatrix;
class RegisterClassInfo;
class VirtRegMap;
} // namespace llvm

namespace passport::compat {

/// The registers that LLVM offers for a range, in order. Its ML advisor puts
/// them in the columns of its tensors.
class AllocationOrderCopy {
public:
  AllocationOrderCopy(llvm::Register Reg,
                      const llvm::RegisterClassInfo &Classes,
                      const llvm::VirtRegMap &VRM,
                      const llvm::LiveRegMatrix &Matrix);

  /// A target may hint one register twice, and each would take a column. If
  /// that makes more than \p Columns, this drops the repeats, and returns an
  /// order like \p Given that lacks them too and lives as long as this copy.
  llvm::Expected<const llvm::AllocationOrder &>
  fitInto(size_t Columns, const llvm::AllocationOrder &Given);

  llvm::ArrayRef<llvm::MCPhysReg> getRegisters() const { return Registers; }
  size_t size() const { return Registers.size(); }
  /// Its first position, or size().
  size_t find(llvm::MCRegister Reg) const;

  /// Fails unless the copy has \p Chosen at \p Column, which is where LLVM's ML
  /// advisor has just found it.
  llvm::Error check(size_t Column, llvm::MCRegister Chosen) const;

private:
  void listRegisters();

  /// The members of LLVM's class.
  struct Layout {
    llvm::SmallVector<llvm::MCPhysReg, 16> Hints;
    llvm::ArrayRef<llvm::MCPhysReg> Class;
    /// How many of the class follow the hints: all, or none.
    int Limit = 0;
  } Order;
  llvm::SmallVector<llvm::MCPhysReg, 48> Registers;
};

} // namespace passport::compat

#endif // PASSPORT_COMPAT_ALLOCATIONORDER_H
