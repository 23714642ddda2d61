// MLGO's view of a decision. LLVM's ML advisors fill these tensors, in a runner
// that stands where they expect a model.

#ifndef PASSPORT_REGALLOC_MLGO_TENSORS_H
#define PASSPORT_REGALLOC_MLGO_TENSORS_H

#include "Model/Inputs.h"
#include "llvm/Analysis/MLModelRunner.h"
#include "llvm/CodeGen/Register.h"

namespace llvm {
class Logger;
class MachineFunction;
} // namespace llvm

namespace passport {

class TensorRunner : public llvm::MLModelRunner {
public:
  TensorRunner(llvm::LLVMContext &Ctx, const TensorFormat &Format);

  const TensorFormat &getFormat() const { return Format; }

  /// One element of an input, made finite. A scalar is in every column.
  float getInput(unsigned Input, int64_t Column) const;
  void makeInputsFinite();
  /// Makes the inputs finite, and adds them to an open observation.
  void writeInputs(llvm::Logger &Out);

  /// For eviction: whether LLVM's advisor can take this column. It does not
  /// check, and crashes on any other.
  bool isLegal(int64_t Column) const;
  int64_t getLegalColumn() const;

  /// The last advice: of one or the other, as the format has it.
  int64_t Column = 0;
  float Priority = 0;

private:
  TensorFormat Format;
};

/// A policy's last decision, as it gave it. LLVM's logs hold these, and
/// training needs the very value that was sampled.
struct PolicyDecision {
  int64_t Column = 0;
  float Priority = 0;
  /// The bytes of the format's extra outputs.
  std::string Extras;
};
/// Filled by a policy, and emptied by the log.
using DecisionSlot = std::shared_ptr<std::optional<PolicyDecision>>;

/// The nearest priority that LLVM can convert to unsigned; 0 for NaN.
float toPriority(float Output);

/// LLVM's advisor would write beyond its tensors. This is the message for that.
std::string describeCrowding(const llvm::MachineFunction &MF,
                             llvm::Register Reg, size_t Registers);

} // namespace passport

#endif // PASSPORT_REGALLOC_MLGO_TENSORS_H
