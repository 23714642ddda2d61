// Runs a model of the MLGO kind in process, on the tensors that LLVM's ML
// advisors fill.

#include "Compat/Allocator.h"
#include "RegAlloc/Asking.h"
#include "RegAlloc/Providers.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include <cmath>

using namespace llvm;
using namespace passport;

namespace {

class ModelRunner final : public DecidingRunner {
public:
  ModelRunner(LLVMContext &Ctx, const TensorFormat &Format,
              std::shared_ptr<const MLGONetwork> Net)
      : DecidingRunner(Ctx, Format), Net(std::move(Net)) {}

  bool accepts(const MachineFunction &, const TargetRegisterClass &,
               size_t Registers) override {
    return Registers <= EvictNothing;
  }

protected:
  void *evaluateUntyped() override {
    if (getFormat().isEviction()) {
      Best = findBestColumn();
      return &Best;
    }
    // LLVM converts it to unsigned. The limit is the last float below 2^32.
    Priority = std::clamp(getOutput(0), 0.0F, 0x1.fffffep31F);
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

  std::shared_ptr<const MLGONetwork> Net;
  int64_t Best = 0;
  float Priority = 0;
};

/// Lets the model order only the ranges that the heuristic puts in one group.
class GroupedPriorityAdvisor final : public HeuristicPriorityAdvisor {
public:
  GroupedPriorityAdvisor(const MachineFunction &MF, const RAGreedy &RA,
                         SlotIndexes &Indexes, PriorityAdvisorPtr Asker)
      : HeuristicPriorityAdvisor(MF, RA, Indexes), Asker(std::move(Asker)) {}

  unsigned getPriority(const LiveInterval &Range) const override {
    // A float's bits rise with its value, so their top keeps the model's order
    // at any scale.
    constexpr unsigned Bits = 24;
    unsigned Rank =
        bit_cast<uint32_t>(float(Asker->getPriority(Range))) >> (31 - Bits);
    return (HeuristicPriorityAdvisor::getPriority(Range) &
            maskTrailingZeros<unsigned>(Bits)) |
           Rank;
  }

private:
  PriorityAdvisorPtr Asker;
};

} // namespace

/// Whether the target wants some of the function's registers allocated before
/// others. It can run out of them otherwise.
static bool hasRankedClasses(const MachineFunction &MF) {
  const MachineRegisterInfo &MRI = MF.getRegInfo();
  return any_of(seq(MRI.getNumVirtRegs()), [&](unsigned Index) {
    Register Reg = Register::index2VirtReg(Index);
    return !MRI.reg_nodbg_empty(Reg) &&
           MRI.getRegClass(Reg)->AllocationPriority != 0;
  });
}

namespace {

class ModelPriorityProvider final : public PriorityProvider {
public:
  explicit ModelPriorityProvider(std::unique_ptr<PriorityProvider> Asker)
      : PriorityProvider(AdvisorMode::Release), Asker(std::move(Asker)) {}

  PriorityAdvisorPtr getAdvisor(const MachineFunction &MF, const RAGreedy &RA,
                                SlotIndexes &Indexes) override {
    PriorityAdvisorPtr Advisor = Asker->getAdvisor(MF, RA, Indexes);
    if (!hasRankedClasses(MF))
      return Advisor;
    return std::make_unique<GroupedPriorityAdvisor>(MF, RA, Indexes,
                                                    std::move(Advisor));
  }

private:
  std::unique_ptr<PriorityProvider> Asker;
};

} // namespace

Expected<std::unique_ptr<EvictionProvider>>
passport::createMLGOEviction(LLVMContext &Ctx,
                             std::shared_ptr<const MLGONetwork> Net) {
  return createAskingProvider(
      Ctx, std::make_unique<ModelRunner>(Ctx, TensorFormat::forEviction(),
                                         std::move(Net)));
}

Expected<std::unique_ptr<PriorityProvider>>
passport::createMLGOPriority(LLVMContext &Ctx,
                             std::shared_ptr<const MLGONetwork> Net) {
  auto Asker = compat::createMLPriorityProvider(std::make_unique<ModelRunner>(
      Ctx, TensorFormat::forPriority(), std::move(Net)));
  if (!Asker)
    return Asker.takeError();
  return std::make_unique<ModelPriorityProvider>(std::move(*Asker));
}
