#include "Tuning/LeverHazards.h"
#include "Compat/OptionalPasses.h"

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
