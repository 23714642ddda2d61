#include "RegAlloc/Tensors.h"
#include "Support/Diagnostics.h"
#include "llvm/Analysis/Utils/TrainingLogger.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/TargetRegisterInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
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

TensorRunner::TensorRunner(LLVMContext &Ctx, ArrayRef<TensorSpec> Inputs)
    : MLModelRunner(Ctx, Kind::Development, Inputs.size()), Inputs(Inputs) {
  for (auto [I, Spec] : enumerate(Inputs))
    setUpBufferForTensor(I, Spec, nullptr);
}

void TensorRunner::writeInputs(Logger &Out) {
  for (auto [I, Spec] : enumerate(Inputs)) {
    // An unspillable range weighs infinity. LLVM divides by the largest weight,
    // which turns it into NaN where it should be 1.
    if (Spec.isElementType<float>())
      for (float &Value :
           MutableArrayRef(getTensor<float>(I), Spec.getElementCount()))
        Value = std::isnan(Value) ? 1 : std::min(Value, FLT_MAX);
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

std::string passport::describeCrowding(const MachineFunction &MF,
                                       const TargetRegisterClass &Class,
                                       size_t Registers) {
  return ("MLGO's tensors hold " + Twine(EvictNothing) +
          " registers, but function " + quote(MF.getName()) +
          " chooses among " + Twine(Registers) + " of class " +
          MF.getSubtarget().getRegisterInfo()->getRegClassName(&Class))
      .str();
}
