#include "RegAlloc/MLGO/Tensors.h"
#include "Support/Diagnostics.h"
#include "llvm/Analysis/Utils/TrainingLogger.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/RegisterClassInfo.h"
#include "llvm/CodeGen/TargetRegisterInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/CodeGen/VirtRegMap.h"
#include <cfloat>
#include <cmath>

using namespace llvm;
using namespace passport;

TensorFormat TensorFormat::forEviction() {
  auto Ints = [](const char *Name) {
    return TensorSpec::createSpec<int64_t>(Name, {1, EvictNothing + 1});
  };
  auto Floats = [](const char *Name) {
    return TensorSpec::createSpec<float>(Name, {1, EvictNothing + 1});
  };
  return {{Ints("mask"),
           Ints("is_free"),
           Floats("nr_urgent"),
           Floats("nr_broken_hints"),
           Ints("is_hint"),
           Ints("is_local"),
           Floats("nr_rematerializable"),
           Floats("nr_defs_and_uses"),
           Floats("weighed_reads_by_max"),
           Floats("weighed_writes_by_max"),
           Floats("weighed_read_writes_by_max"),
           Floats("weighed_indvars_by_max"),
           Floats("hint_weights_by_max"),
           Floats("start_bb_freq_by_max"),
           Floats("end_bb_freq_by_max"),
           Floats("hottest_bb_freq_by_max"),
           Floats("liverange_size"),
           Floats("use_def_density"),
           Ints("max_stage"),
           Ints("min_stage"),
           TensorSpec::createSpec<float>("progress", {1})},
          TensorSpec::createSpec<int64_t>("index_to_evict", {1})};
}

TensorFormat TensorFormat::forPriority() {
  return {{TensorSpec::createSpec<int64_t>("li_size", {1}),
           TensorSpec::createSpec<int64_t>("stage", {1}),
           TensorSpec::createSpec<float>("weight", {1})},
          TensorSpec::createSpec<float>("priority", {1})};
}

std::vector<std::string> TensorFormat::getNames() const {
  std::vector<std::string> Names;
  Names.reserve(Inputs.size());
  for (const TensorSpec &Spec : Inputs)
    Names.push_back(Spec.name());
  return Names;
}

TensorRunner::TensorRunner(LLVMContext &Ctx, const TensorFormat &Format)
    : MLModelRunner(Ctx, Kind::Development, Format.Inputs.size()),
      Format(Format) {
  for (auto [I, Spec] : enumerate(Format.Inputs))
    setUpBufferForTensor(I, Spec, nullptr);
}

/// An unspillable range weighs infinity. LLVM divides by the largest weight,
/// which turns it into NaN where it should be 1.
static float makeFinite(float Value) {
  return std::isnan(Value) ? 1 : std::min(Value, FLT_MAX);
}

float TensorRunner::getInput(unsigned Input, int64_t Column) const {
  const TensorSpec &Spec = Format.Inputs[Input];
  int64_t At = Spec.getElementCount() == 1 ? 0 : Column;
  return Spec.isElementType<float>() ? makeFinite(getTensor<float>(Input)[At])
                                     : float(getTensor<int64_t>(Input)[At]);
}

void TensorRunner::writeInputs(Logger &Out) {
  for (auto [I, Spec] : enumerate(Format.Inputs)) {
    if (Spec.isElementType<float>())
      for (float &Value :
           MutableArrayRef(getTensor<float>(I), Spec.getElementCount()))
        Value = makeFinite(Value);
    Out.logTensorValue(I, getTensor<char>(I));
  }
}

bool TensorRunner::isLegal(int64_t Column) const {
  return Column >= 0 && Column <= EvictNothing && getTensor<int64_t>(0)[Column];
}

int64_t TensorRunner::getLegalColumn() const {
  // LLVM asks only where there is one.
  int64_t Column = 0;
  while (Column < EvictNothing && !isLegal(Column))
    ++Column;
  return Column;
}

// AllocationOrder is in no installed header. It has the hints, and then, unless
// they are binding, the rest of the class.
SmallVector<MCPhysReg, 48>
passport::getColumns(Register Reg, const RegisterClassInfo &Classes,
                     const VirtRegMap &VRM, const LiveRegMatrix &Matrix) {
  ArrayRef<MCPhysReg> Class =
      Classes.getOrder(VRM.getRegInfo().getRegClass(Reg));
  SmallVector<MCPhysReg, 48> Columns;
  if (VRM.getTargetRegInfo().getRegAllocationHints(
          Reg, Class, Columns, VRM.getMachineFunction(), &VRM, &Matrix))
    return Columns;
  size_t Hints = Columns.size();
  for (MCPhysReg Phys : Class)
    if (!is_contained(ArrayRef(Columns).take_front(Hints), Phys))
      Columns.push_back(Phys);
  return Columns;
}

std::string passport::describeCrowding(const MachineFunction &MF, Register Reg,
                                       size_t Registers) {
  return ("MLGO's tensors hold " + Twine(EvictNothing) +
          " registers, but function " + quote(MF.getName()) +
          " chooses among " + Twine(Registers) + " of class " +
          MF.getSubtarget().getRegisterInfo()->getRegClassName(
              MF.getRegInfo().getRegClass(Reg)))
      .str();
}
