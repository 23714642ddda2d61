#include "Tuning/Levers.h"
#include "Compat/OptionalPasses.h"
#include "Support/Diagnostics.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;
using namespace passport;

/// Tuning tries them in this order, which is that of their gains.
constexpr PipelineLever Levers[] = {{"no-lsr", "loop-reduce"},
                                    {"no-cse", "machine-cse"},
                                    {"split-edges", ""},
                                    {"no-licm", "early-machinelicm"},
                                    {"no-sink", "machine-sink"},
                                    {"no-fold", "branch-folder"},
                                    {"no-consthoist", "consthoist"},
                                    {"no-cgp", "codegenprepare"},
                                    {"no-taildup", "early-tailduplication"},
                                    {"no-sched", "machine-scheduler"}};

ArrayRef<PipelineLever> passport::getLevers() { return Levers; }

std::string passport::printLevers(LeverSet Pulled) {
  std::string Text;
  for (auto [I, Lever] : enumerate(Levers))
    if (Pulled & (1U << I))
      Text += ("+" + Lever.Name).str();
  return Text;
}

Expected<LeverSet> passport::parseLevers(StringRef Text) {
  LeverSet Pulled = 0;
  for (StringRef Name : drop_begin(split(Text, '+'))) {
    auto Names = map_range(
        Levers, [](const PipelineLever &Lever) { return Lever.Name.str(); });
    auto Found = find(Names, Name);
    if (Found == Names.end())
      return createStringError(quote(Name) + " is no change to a pipeline" +
                               suggest(Name, to_vector(Names)));
    Pulled |= 1U << std::distance(Names.begin(), Found);
  }
  return Pulled;
}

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
