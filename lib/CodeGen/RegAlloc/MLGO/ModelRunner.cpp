// Runs a model of the MLGO kind in process, on the tensors that LLVM's ML
// advisors fill.

#include "RegAlloc/Budget.h"
#include "RegAlloc/MLGO/RunnerAdvisor.h"
#include "RegAlloc/Providers.h"
#include <cmath>

using namespace llvm;
using namespace passport;

namespace {

class ModelRunner final : public DecidingRunner {
public:
  ModelRunner(LLVMContext &Ctx, const TensorFormat &Format,
              std::shared_ptr<const Network> Net)
      : DecidingRunner(Ctx, Format), Net(std::move(Net)) {}

  /// LLVM calls this for each round of allocation.
  void switchContext(StringRef) override { Allowance.reset(); }

  bool accepts(const MachineFunction &MF, const LiveInterval &Range,
               size_t Registers) override {
    if (!Allowance)
      Allowance.emplace(MF, "eviction");
    // LLVM fills a column for each register, and then the network reads it.
    uint64_t PerColumn = Budget::ofInference(*Net);
    return Registers <= EvictNothing &&
           Allowance->spend((2 * Budget::ofAllocating(Range)) +
                            (Registers * PerColumn));
  }

  uint64_t getPriorityWork(const LiveInterval &Range) const override {
    return Budget::ofInference(*Net) + Budget::ofAllocating(Range);
  }

protected:
  void *evaluateUntyped() override {
    if (getFormat().isEviction()) {
      Column = findBestColumn();
      return &Column;
    }
    Priority = toPriority(getOutput(0));
    return &Priority;
  }

private:
  /// NaN counts as the least of outputs.
  float getOutput(int64_t Column) const {
    SmallVector<float, 32> Values;
    for (unsigned Input : Net->Inputs)
      Values.push_back(getInput(Input, Column));
    float Output = Net->evaluate(Values);
    return std::isnan(Output) ? -HUGE_VALF : Output;
  }

  int64_t findBestColumn() const {
    int64_t Leader = getLegalColumn();
    float Lead = getOutput(Leader);
    for (int64_t Column = Leader + 1; Column <= EvictNothing; ++Column) {
      if (!isLegal(Column))
        continue;
      if (float Score = getOutput(Column); Score > Lead) {
        Leader = Column;
        Lead = Score;
      }
    }
    return Leader;
  }

  std::shared_ptr<const Network> Net;
  std::optional<Budget> Allowance;
};

} // namespace

Runner passport::createModelRunner(LLVMContext &Ctx, const TensorFormat &Format,
                                   std::shared_ptr<const Network> Net) {
  return std::make_unique<ModelRunner>(Ctx, Format, std::move(Net));
}
