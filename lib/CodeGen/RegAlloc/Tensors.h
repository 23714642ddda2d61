// MLGO's view of a decision. LLVM's ML advisors fill these tensors, in a runner
// that stands where they expect a model.

#ifndef PASSPORT_REGALLOC_TENSORS_H
#define PASSPORT_REGALLOC_TENSORS_H

#include "llvm/Analysis/MLModelRunner.h"

namespace llvm {
class Logger;
class MachineFunction;
class TargetRegisterClass;
} // namespace llvm

namespace passport {

/// There is a column for each of 32 registers, and a last for "evict nothing".
constexpr int64_t EvictNothing = 32;

struct TensorFormat {
  std::vector<llvm::TensorSpec> Inputs;
  llvm::TensorSpec Decision;

  static TensorFormat forEviction();
  static TensorFormat forPriority();
};

class TensorRunner : public llvm::MLModelRunner {
public:
  TensorRunner(llvm::LLVMContext &Ctx, llvm::ArrayRef<llvm::TensorSpec> Inputs);

  /// Makes the inputs finite, and adds them to an open observation.
  void writeInputs(llvm::Logger &Out);

  /// For eviction: whether LLVM's advisor can take this column. It does not
  /// check, and crashes on any other.
  bool isLegal(int64_t Column) const;
  int64_t getLegalColumn() const;

private:
  std::vector<llvm::TensorSpec> Inputs;
};

/// LLVM's advisor would write beyond its tensors. This is the message for that.
std::string describeCrowding(const llvm::MachineFunction &MF,
                             const llvm::TargetRegisterClass &Class,
                             size_t Registers);

} // namespace passport

#endif // PASSPORT_REGALLOC_TENSORS_H
