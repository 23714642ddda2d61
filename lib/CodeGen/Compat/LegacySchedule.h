// Reads and edits the legacy pass manager's schedule.

#ifndef PASSPORT_COMPAT_LEGACYSCHEDULE_H
#define PASSPORT_COMPAT_LEGACYSCHEDULE_H

#include "llvm/CodeGen/MachineFunctionPass.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/LegacyPassManagers.h"

namespace llvm {
class TargetMachine;
class TargetPassConfig;
} // namespace llvm

namespace passport::compat {

/// The name that llc's flags know \p P by, or else its description. A loop or
/// region manager is named for its contents, as in "loop(a+b)".
std::string nameOf(llvm::Pass &P);

/// Whether \p P only computes a result.
bool isAnalysis(const llvm::Pass &P);

/// Whether \p P is the pass that ends a function's machine code.
bool freesMachineFunction(const llvm::Pass &P);

template <typename PassT> PassT *findImmutable(llvm::PMTopLevelManager &Top) {
  return static_cast<PassT *>(Top.findAnalysisPass(&PassT::ID));
}

/// The passes that \p Manager owns, in order.
llvm::SmallVectorImpl<llvm::Pass *> &passesOf(llvm::PMDataManager &Manager);

/// The manager that owns \p P, which must be scheduled.
inline llvm::PMDataManager &managerOf(const llvm::Pass &P) {
  return P.getResolver()->getPMDataManager();
}

/// The manager of module passes, or null if the host runs function passes only.
llvm::PMDataManager *getModuleManager(llvm::PMTopLevelManager &Top);

/// Every module, SCC and function pass in order, but not their managers.
std::vector<llvm::Pass *> listScheduled(llvm::PMTopLevelManager &Top);

/// Puts \p P next to a pass of a finished schedule, which then owns it. \p P
/// may need immutable passes only, and must preserve all analyses.
void slipIn(llvm::Pass *P, llvm::Pass &Neighbour, bool After);

/// Takes passes out of their managers for as long as it lives.
class AbsentPasses {
public:
  explicit AbsentPasses(llvm::ArrayRef<llvm::Pass *> Passes);
  AbsentPasses(const AbsentPasses &) = delete;
  AbsentPasses &operator=(const AbsentPasses &) = delete;
  ~AbsentPasses();

private:
  std::vector<std::pair<llvm::Pass *, size_t>> Places;
};

/// Gives \p Top an immutable pass. One that had the same ID is no longer found
/// or initialised, and is returned: it must outlive the compilation.
[[nodiscard]] std::unique_ptr<llvm::Pass>
installImmutable(llvm::PMTopLevelManager &Top, llvm::ImmutablePass *P);

struct PropertyChanges {
  llvm::MachineFunctionProperties Needs, Sets, Clears;
};
PropertyChanges propertiesOf(const llvm::MachineFunctionPass &P);

/// Sends the passes that \p Config adds from now on to \p PM, and returns where
/// they went before.
llvm::legacy::PassManagerBase &redirect(llvm::TargetPassConfig &Config,
                                        llvm::legacy::PassManagerBase &PM);

/// Adds \p P as the target would: -stop-* and the machine verifier apply.
void addAsTarget(llvm::TargetPassConfig &Config, llvm::Pass *P);

/// Whether -start-* has been reached, and whether -stop-* has.
bool hasStarted(const llvm::TargetPassConfig &Config);
bool hasStopped(const llvm::TargetPassConfig &Config);

/// The names of the passes that the target adds, to the end of its pipeline.
std::vector<std::string> listTargetPasses(llvm::TargetMachine &TM,
                                          bool HonourStart);

} // namespace passport::compat

#endif // PASSPORT_COMPAT_LEGACYSCHEDULE_H
