#include "Tuning/LeverHazards.h"
#include "Compat/OptionalPasses.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;
using namespace passport;

LeverHazard passport::findLeverHazard(const Function &F, const Triple &Target) {
  // Any lever may raise the pressure on registers, and so the frame's size.
  if (StringRef Why = compat::findHardLimit(F, Target); !Why.empty())
    return {getEveryLever(), Why};
  if (StringRef Why = compat::findNeedForCodeGenPrepare(F); !Why.empty())
    return {cantFail(parseLevers("+no-cgp")), Why};
  return {};
}

LeverHazard passport::findLeverHazard(const Function &F,
                                      const TargetMachine &TM,
                                      PMTopLevelManager &Top) {
  if (compat::mayPipelineLoops(F, TM, Top))
    return {getEveryLever(), "its loops may be software pipelined"};
  return findLeverHazard(F, TM.getTargetTriple());
}
