// Runs a model of the MLGO kind in process, on the tensors that LLVM's ML
// advisors fill.

#include "Compat/Allocator.h"
#include "RegAlloc/Asking.h"
#include "RegAlloc/Providers.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include <cmath>

using namespace llvm;
using namespace passport;

/// Whether the target wants some of the function's registers allocated before
/// others, as RISC-V and AMDGPU do groups of registers. A model can scatter the
/// small ones until no group is free, by its evictions or by its order within a
/// class, so such a round of allocation is left to the heuristic.
static bool hasRankedClasses(const MachineFunction &MF) {
  const MachineRegisterInfo &MRI = MF.getRegInfo();
  return any_of(seq(MRI.getNumVirtRegs()), [&](unsigned Index) {
    Register Reg = Register::index2VirtReg(Index);
    return !MRI.reg_nodbg_empty(Reg) &&
           MRI.getRegClass(Reg)->AllocationPriority != 0;
  });
}

namespace {

class ModelRunner final : public DecidingRunner {
public:
  ModelRunner(LLVMContext &Ctx, const TensorFormat &Format,
              std::shared_ptr<const MLGONetwork> Net)
      : DecidingRunner(Ctx, Format), Net(std::move(Net)) {}

  /// LLVM calls this for each round of allocation.
  void switchContext(StringRef) override { IsRanked.reset(); }

  bool accepts(const MachineFunction &MF, const TargetRegisterClass &,
               size_t Registers) override {
    if (!IsRanked)
      IsRanked = hasRankedClasses(MF);
    return !*IsRanked && Registers <= EvictNothing;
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
  std::optional<bool> IsRanked;
  int64_t Best = 0;
  float Priority = 0;
};

class ModelPriorityProvider final : public PriorityProvider {
public:
  explicit ModelPriorityProvider(std::unique_ptr<PriorityProvider> Asker)
      : PriorityProvider(AdvisorMode::Release), Asker(std::move(Asker)) {}

  PriorityAdvisorPtr getAdvisor(const MachineFunction &MF, const RAGreedy &RA,
                                SlotIndexes &Indexes) override {
    if (hasRankedClasses(MF))
      return std::make_unique<DefaultPriorityAdvisor>(MF, RA, &Indexes);
    return Asker->getAdvisor(MF, RA, Indexes);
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
