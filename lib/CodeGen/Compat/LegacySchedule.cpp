#include "Compat/LegacySchedule.h"
#include "Compat/PrivateMember.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/CodeGen/TargetPassConfig.h"
#include "llvm/PassInfo.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace passport::compat {

PASSPORT_EXPOSE(ScheduledPasses, PMDataManager::PassVector);
PASSPORT_EXPOSE(GetNeeds, MachineFunctionPass::getRequiredProperties);
PASSPORT_EXPOSE(GetSets, MachineFunctionPass::getSetProperties);
PASSPORT_EXPOSE(GetClears, MachineFunctionPass::getClearedProperties);
PASSPORT_EXPOSE(ConfigManager, TargetPassConfig::PM);
PASSPORT_EXPOSE(ConfigStarted, TargetPassConfig::Started);
PASSPORT_EXPOSE(ConfigStopped, TargetPassConfig::Stopped);
PASSPORT_EXPOSE(ConfigStopBefore, TargetPassConfig::StopBefore);
PASSPORT_EXPOSE(ConfigStopAfter, TargetPassConfig::StopAfter);

std::string nameOf(Pass &P) {
  PMDataManager *Nested = P.getAsPMDataManager();
  if (Nested && P.getPassKind() == PT_Function) {
    auto Names = map_range(passesOf(*Nested),
                           [](Pass *Inner) { return nameOf(*Inner); });
    bool Loops = Nested->getPassManagerType() == PMT_LoopPassManager;
    return (Loops ? "loop(" : "region(") + join(Names, "+") + ")";
  }
  const PassInfo *Info = Pass::lookupPassInfo(P.getPassID());
  return (Info ? Info->getPassArgument() : P.getPassName()).str();
}

bool isAnalysis(const Pass &P) {
  // The stack protector is registered as one, since the selector requires it.
  const PassInfo *Info = Pass::lookupPassInfo(P.getPassID());
  return Info && Info->isAnalysis() &&
         Info->getPassArgument() != "stack-protector";
}

bool freesMachineFunction(const Pass &P) {
  return P.getPassName() == "Free MachineFunction";
}

SmallVectorImpl<Pass *> &passesOf(PMDataManager &Manager) {
  return Manager.*memberOf(ScheduledPasses());
}

PMDataManager *getModuleManager(PMTopLevelManager &Top) {
  for (PMDataManager *Manager : Top.activeStack)
    if (Manager->getPassManagerType() == PMT_ModulePassManager)
      return Manager;
  return nullptr;
}

static void listScheduled(PMDataManager &Manager, std::vector<Pass *> &All) {
  for (Pass *P : passesOf(Manager)) {
    PMDataManager *Nested = P->getAsPMDataManager();
    if (Nested && P->getPassKind() == PT_Module)
      listScheduled(*Nested, All);
    else
      All.push_back(P);
  }
}

std::vector<Pass *> listScheduled(PMTopLevelManager &Top) {
  std::vector<Pass *> All;
  if (PMDataManager *Modules = getModuleManager(Top))
    listScheduled(*Modules, All);
  return All;
}

void slipIn(Pass *P, Pass &Neighbour, bool After) {
  PMDataManager &Manager = managerOf(Neighbour);
  P->setResolver(new AnalysisResolver(Manager));
  SmallVectorImpl<Pass *> &Passes = passesOf(Manager);
  Passes.insert(find(Passes, &Neighbour) + (After ? 1 : 0), P);
}

AbsentPasses::AbsentPasses(ArrayRef<Pass *> Passes) {
  for (Pass *P : Passes) {
    SmallVectorImpl<Pass *> &Siblings = passesOf(managerOf(*P));
    if (auto *Place = find(Siblings, P); Place != Siblings.end()) {
      Places.emplace_back(P, Place - Siblings.begin());
      Siblings.erase(Place);
    }
  }
}

AbsentPasses::~AbsentPasses() {
  for (auto [P, Place] : reverse(Places)) {
    SmallVectorImpl<Pass *> &Siblings = passesOf(managerOf(*P));
    Siblings.insert(Siblings.begin() + Place, P);
  }
}

std::unique_ptr<Pass> installImmutable(PMTopLevelManager &Top,
                                       ImmutablePass *P) {
  std::unique_ptr<Pass> Replaced;
  erase_if(Top.getImmutablePasses(), [&](ImmutablePass *Old) {
    if (Old->getPassID() == P->getPassID())
      Replaced.reset(Old);
    return Replaced.get() == Old;
  });
  // The target's configuration is always there, and is immutable too.
  Pass &Sibling = *Top.findAnalysisPass(&TargetPassConfig::ID);
  P->setResolver(new AnalysisResolver(managerOf(Sibling)));
  Top.addImmutablePass(P);
  return Replaced;
}

PropertyChanges propertiesOf(const MachineFunctionPass &P) {
  return {(P.*memberOf(GetNeeds()))(), (P.*memberOf(GetSets()))(),
          (P.*memberOf(GetClears()))()};
}

legacy::PassManagerBase &redirect(TargetPassConfig &Config,
                                  legacy::PassManagerBase &PM) {
  return *std::exchange(Config.*memberOf(ConfigManager()), &PM);
}

void addAsTarget(TargetPassConfig &Config, Pass *P) {
  struct Heir : TargetPassConfig {
    using TargetPassConfig::addPass;
  };
  void (TargetPassConfig::*Add)(Pass *) = &Heir::addPass;
  (Config.*Add)(P);
}

bool hasStarted(const TargetPassConfig &Config) {
  return Config.*memberOf(ConfigStarted());
}

bool hasStopped(const TargetPassConfig &Config) {
  return Config.*memberOf(ConfigStopped());
}

std::vector<std::string> listTargetPasses(TargetMachine &TM, bool HonourStart) {
  struct Recorder : legacy::PassManagerBase {
    std::vector<std::string> Names;
    void add(Pass *P) override {
      Names.emplace_back(nameOf(*std::unique_ptr<Pass>(P)));
    }
  } PM;
  std::unique_ptr<TargetPassConfig> Config(TM.createPassConfig(PM));
  (*Config).*memberOf(ConfigStarted()) |= !HonourStart;
  (*Config).*memberOf(ConfigStopBefore()) = nullptr;
  (*Config).*memberOf(ConfigStopAfter()) = nullptr;
  if (!Config->addISelPasses())
    Config->addMachinePasses();
  return std::move(PM.Names);
}

} // namespace passport::compat
