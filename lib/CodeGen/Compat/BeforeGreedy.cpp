#include "Compat/BeforeGreedy.h"
#include "Compat/LegacySchedule.h"
#include "Compat/PrivateMember.h"
#include "llvm/CodeGen/Passes.h"
#include "llvm/CodeGen/SpillPlacement.h"

using namespace llvm;

namespace passport::compat {

PASSPORT_EXPOSE(SpillFrequencies, SpillPlacement::BlockFrequencies);

bool runBasicAllocator(MachineFunction &MF, Pass &From) {
  std::unique_ptr<FunctionPass> Basic(createBasicRegisterAllocator());
  Basic->setResolver(new AnalysisResolver(managerOf(From)));
  AnalysisUsage Usage;
  Basic->getAnalysisUsage(Usage);
  // It requires alias analysis too, which may be gone, but never asks for it.
  for (AnalysisID ID : Usage.getRequiredSet())
    if (Pass *Found = From.getResolver()->getAnalysisIfAvailable(ID))
      Basic->getResolver()->addAnalysisImplsPair(ID, Found);
  return Basic->runOnFunction(MF.getFunction());
}

bool flattenSpillCosts(MachineFunction &MF, Pass &From) {
  SpillPlacement &Placer =
      From.getAnalysisIfAvailable<SpillPlacementWrapperLegacy>()->getResult();
  BlockFrequency Once = Placer.getBlockFrequency(MF.front().getNumber());
  fill(Placer.*memberOf(SpillFrequencies()), Once);
  return false;
}

} // namespace passport::compat
