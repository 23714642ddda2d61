// MLGO's view of a decision. LLVM's ML advisors fill these tensors, in a runner
// that stands where they expect a model.

#ifndef PASSPORT_REGALLOC_MLGO_TENSORS_H
#define PASSPORT_REGALLOC_MLGO_TENSORS_H

#include "llvm/Analysis/MLModelRunner.h"
#include "llvm/CodeGen/Register.h"

namespace llvm {
class LiveRegMatrix;
class Logger;
class MachineFunction;
class RegisterClassInfo;
class VirtRegMap;
} // namespace llvm

namespace passport {

/// There is a column for each of 32 registers, and a last for "evict nothing".
constexpr int64_t EvictNothing = 32;

struct TensorFormat {
  std::vector<llvm::TensorSpec> Inputs;
  llvm::TensorSpec Decision;

  static TensorFormat forEviction();
  static TensorFormat forPriority();

  bool isEviction() const { return Decision.isElementType<int64_t>(); }
  std::vector<std::string> getNames() const;
};

class TensorRunner : public llvm::MLModelRunner {
public:
  TensorRunner(llvm::LLVMContext &Ctx, const TensorFormat &Format);

  const TensorFormat &getFormat() const { return Format; }

  /// One element of an input, made finite. A scalar is in every column.
  float getInput(unsigned Input, int64_t Column) const;
  /// Makes the inputs finite, and adds them to an open observation.
  void writeInputs(llvm::Logger &Out);

  /// For eviction: whether LLVM's advisor can take this column. It does not
  /// check, and crashes on any other.
  bool isLegal(int64_t Column) const;
  int64_t getLegalColumn() const;

private:
  TensorFormat Format;
};

/// The registers that LLVM's advisor puts in the columns when \p Reg wants one.
/// There may be more than fit.
llvm::SmallVector<llvm::MCPhysReg, 48>
getColumns(llvm::Register Reg, const llvm::RegisterClassInfo &Classes,
           const llvm::VirtRegMap &VRM, const llvm::LiveRegMatrix &Matrix);

/// LLVM's advisor would write beyond its tensors. This is the message for that.
std::string describeCrowding(const llvm::MachineFunction &MF,
                             llvm::Register Reg, size_t Registers);

} // namespace passport

#endif // PASSPORT_REGALLOC_MLGO_TENSORS_H
