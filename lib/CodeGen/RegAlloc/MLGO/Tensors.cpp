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

void TensorRunner::makeInputsFinite() {
  for (auto [I, Spec] : enumerate(Format.Inputs))
    if (Spec.isElementType<float>())
      for (float &Value :
           MutableArrayRef(getTensor<float>(I), Spec.getElementCount()))
        Value = makeFinite(Value);
}

void TensorRunner::writeInputs(Logger &Out) {
  makeInputsFinite();
  for (size_t I = 0; I != Format.Inputs.size(); ++I)
    Out.logTensorValue(I, getTensor<char>(I));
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

float passport::toPriority(float Output) {
  // The limit is the last float below 2^32.
  return Output > 0 ? std::min(Output, 0x1.fffffep31F) : 0;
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
