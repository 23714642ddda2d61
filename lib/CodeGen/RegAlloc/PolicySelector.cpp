#include "RegAlloc/PolicySelector.h"
#include "RegAlloc/Budget.h"
#include "RegAlloc/Frequencies.h"
#include "RegAlloc/FunctionFeatures.h"

using namespace llvm;
using namespace passport;

Policy PolicySelector::select(const MachineFunction &MF,
                              const LiveIntervals &LIS,
                              const MachineBlockFrequencyInfo *Frequencies) {
  if (std::exchange(FunctionNumber, MF.getFunctionNumber()) ==
      MF.getFunctionNumber())
    return Selected;
  // The dominator tree only reads the function.
  Selected =
      Frequencies
          ? decide(MF, LIS, *Frequencies)
          : decide(MF, LIS,
                   FreshFrequencies(const_cast<MachineFunction &>(MF)).Blocks);
  return Selected;
}

Policy PolicySelector::decide(const MachineFunction &MF,
                              const LiveIntervals &LIS,
                              const MachineBlockFrequencyInfo &Frequencies) {
  if (!Own || !Own->Choice)
    return {Own.get(), 0};
  const Network &Choice = *Own->Choice;
  if (!Budget::affordsChoice(MF, Choice))
    return {};
  std::vector<float> All = measureFunction(MF, LIS, Frequencies);
  if (!trustsModel(All))
    return {};
  SmallVector<float, 32> Values;
  for (unsigned Input : Choice.Inputs)
    Values.push_back(All[Input]);
  return {Own.get(), Choice.findGreatest(Values)};
}
