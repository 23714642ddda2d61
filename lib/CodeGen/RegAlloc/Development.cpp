#include "Compat/Allocator.h"
#include "RegAlloc/Providers.h"
#include "llvm/CodeGen/LiveInterval.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/RegisterClassInfo.h"

using namespace llvm;
using namespace passport;

namespace {

struct TensorRecorder : TensorRunner {
  TensorRecorder(LLVMContext &Ctx, TrainingLog &Log)
      : TensorRunner(Ctx, Log.getInputs()), Log(Log) {}

  TrainingLog &Log;
};

} // namespace

class DevelopmentEvictionProvider::Recorder final : public TensorRecorder {
public:
  using TensorRecorder::TensorRecorder;
  int64_t Column = 0;

protected:
  void *evaluateUntyped() override {
    // MLGO masks a range that has been evicted very often, and the heuristic
    // does not. Such a choice is no example to learn from.
    if (isLegal(Column))
      Log.addDecision(*this, &Column);
    else
      Column = getLegalColumn();
    return &Column;
  }
};

class DevelopmentPriorityProvider::Recorder final : public TensorRecorder {
public:
  using TensorRecorder::TensorRecorder;
  float Priority = 0;

protected:
  void *evaluateUntyped() override {
    Log.addDecision(*this, &Priority);
    return &Unused;
  }

private:
  float Unused = 0;
};

namespace {

class LoggingEvictionAdvisor final : public RegAllocEvictionAdvisor {
public:
  LoggingEvictionAdvisor(const MachineFunction &MF, const RAGreedy &RA,
                         EvictionAdvisorPtr Decider,
                         EvictionAdvisorPtr Describer,
                         DevelopmentEvictionProvider::Recorder &Tensors)
      : RegAllocEvictionAdvisor(MF, RA), Decider(std::move(Decider)),
        Describer(std::move(Describer)), Tensors(Tensors) {}

  MCRegister
  tryFindEvictionCandidate(const LiveInterval &Range,
                           const AllocationOrder &Order, uint8_t CostLimit,
                           const SmallVirtRegSet &Fixed) const override;

  bool canEvictHintInterference(const LiveInterval &Range, MCRegister Hint,
                                const SmallVirtRegSet &Fixed) const override {
    return Decider->canEvictHintInterference(Range, Hint, Fixed);
  }

private:
  SmallVector<MCPhysReg, 48> getColumns(Register Reg) const;

  EvictionAdvisorPtr Decider, Describer;
  DevelopmentEvictionProvider::Recorder &Tensors;
};

class LoggingPriorityAdvisor final : public RegAllocPriorityAdvisor {
public:
  LoggingPriorityAdvisor(const MachineFunction &MF, const RAGreedy &RA,
                         SlotIndexes &Indexes, PriorityAdvisorPtr Decider,
                         PriorityAdvisorPtr Describer,
                         DevelopmentPriorityProvider::Recorder &Tensors)
      : RegAllocPriorityAdvisor(MF, RA, &Indexes), Decider(std::move(Decider)),
        Describer(std::move(Describer)), Tensors(Tensors) {}

  unsigned getPriority(const LiveInterval &Range) const override {
    unsigned Priority = Decider->getPriority(Range);
    Tensors.Priority = float(Priority);
    Describer->getPriority(Range);
    return Priority;
  }

private:
  PriorityAdvisorPtr Decider, Describer;
  DevelopmentPriorityProvider::Recorder &Tensors;
};

} // namespace

// AllocationOrder is in no installed header. It has the hints, and then, unless
// they are binding, the rest of the class.
SmallVector<MCPhysReg, 48>
LoggingEvictionAdvisor::getColumns(Register Reg) const {
  ArrayRef<MCPhysReg> Class = RegClassInfo.getOrder(MRI->getRegClass(Reg));
  SmallVector<MCPhysReg, 48> Columns;
  if (!TRI->getRegAllocationHints(Reg, Class, Columns, MF, VRM, Matrix))
    for (MCPhysReg Phys : Class)
      if (!is_contained(Columns, Phys))
        Columns.push_back(Phys);
  return Columns;
}

MCRegister LoggingEvictionAdvisor::tryFindEvictionCandidate(
    const LiveInterval &Range, const AllocationOrder &Order, uint8_t CostLimit,
    const SmallVirtRegSet &Fixed) const {
  MCRegister Choice =
      Decider->tryFindEvictionCandidate(Range, Order, CostLimit, Fixed);
  SmallVector<MCPhysReg, 48> Columns = getColumns(Range.reg());
  if (Columns.size() > size_t(EvictNothing)) {
    Tensors.Log.fail(
        describeCrowding(MF, *MRI->getRegClass(Range.reg()), Columns.size()));
    return Choice;
  }
  Tensors.Column =
      Choice ? find(Columns, Choice.id()) - Columns.begin() : EvictNothing;
  Describer->tryFindEvictionCandidate(Range, Order, CostLimit, Fixed);
  return Choice;
}

Expected<std::unique_ptr<DevelopmentEvictionProvider>>
DevelopmentEvictionProvider::create(LLVMContext &Ctx,
                                    std::unique_ptr<EvictionProvider> Decider,
                                    StringRef LogPath) {
  std::unique_ptr<DevelopmentEvictionProvider> P(
      new DevelopmentEvictionProvider(std::move(Decider), LogPath,
                                      TensorFormat::forEviction(), Ctx));
  auto Runner = std::make_unique<Recorder>(Ctx, P->Log);
  P->Tensors = Runner.get();
  if (Error E = compat::createMLEvictionProvider(Ctx, P->Log.getInputs(),
                                                 std::move(Runner))
                    .moveInto(P->Describer))
    return E;
  return P;
}

Expected<std::unique_ptr<DevelopmentPriorityProvider>>
DevelopmentPriorityProvider::create(LLVMContext &Ctx,
                                    std::unique_ptr<PriorityProvider> Decider,
                                    StringRef LogPath) {
  std::unique_ptr<DevelopmentPriorityProvider> P(
      new DevelopmentPriorityProvider(std::move(Decider), LogPath,
                                      TensorFormat::forPriority()));
  auto Runner = std::make_unique<Recorder>(Ctx, P->Log);
  P->Tensors = Runner.get();
  if (Error E = compat::createMLPriorityProvider(std::move(Runner))
                    .moveInto(P->Describer))
    return E;
  return P;
}

EvictionAdvisorPtr DevelopmentEvictionProvider::getAdvisor(
    const MachineFunction &MF, const RAGreedy &RA,
    MachineBlockFrequencyInfo *Frequencies, MachineLoopInfo *Loops) {
  Log.beginFunction(MF.getFunction());
  return std::make_unique<LoggingEvictionAdvisor>(
      MF, RA, Decider->getAdvisor(MF, RA, Frequencies, Loops),
      Describer->getAdvisor(MF, RA, Frequencies, Loops), *Tensors);
}

PriorityAdvisorPtr DevelopmentPriorityProvider::getAdvisor(
    const MachineFunction &MF, const RAGreedy &RA, SlotIndexes &Indexes) {
  Log.beginFunction(MF.getFunction());
  return std::make_unique<LoggingPriorityAdvisor>(
      MF, RA, Indexes, Decider->getAdvisor(MF, RA, Indexes),
      Describer->getAdvisor(MF, RA, Indexes), *Tensors);
}
