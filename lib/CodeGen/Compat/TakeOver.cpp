#include "Compat/TakeOver.h"
#include "Compat/Assumptions.h"
#include "Compat/ForeignPass.h"
#include "Compat/LegacySchedule.h"

using namespace llvm;
using namespace passport;

namespace {

class Tripwire final : public ModulePass {
public:
  static inline char ID;
  explicit Tripwire(std::function<void(Error)> OnError)
      : ModulePass(ID), OnError(std::move(OnError)) {}

  StringRef getPassName() const override { return "passport-tripwire"; }
  void getAnalysisUsage(AnalysisUsage &AU) const override {
    AU.setPreservesAll();
  }
  bool runOnModule(Module &) override { return trip(); }
  bool doFinalization(Module &) override { return trip(); }

private:
  bool trip() const {
    OnError(compat::unknownLayout("the legacy pass manager's loops"));
    return false;
  }

  std::function<void(Error)> OnError;
};

// As an empty manager, it is not timed or blamed for what its passes do.
class TakeOver final : public FPPassManager {
public:
  TakeOver(compat::ScheduleRunner Run, std::vector<Pass *> Withheld)
      : Run(std::move(Run)), Withheld(std::move(Withheld)) {}

  StringRef getPassName() const override { return "New Pass Manager"; }

  bool doInitialization(Module &) override {
    Absent.emplace(Withheld);
    return false;
  }

  bool runOnModule(Module &M) override {
    Absent.reset();
    SmallVectorImpl<Pass *> &Scheduled =
        compat::passesOf(compat::managerOf(*this));
    Taken.assign(Scheduled.begin() + 1, Scheduled.end());
    Run(M, getHostPasses());
    Scheduled.truncate(1);
    return true;
  }

  bool doFinalization(Module &M) override {
    Absent.emplace(Withheld);
    for (Pass *P : reverse(getHostPasses()))
      if (!is_contained(Withheld, P))
        P->doFinalization(M);
    Absent.reset();
    // The host owns these again, but does not revisit them.
    append_range(compat::passesOf(compat::managerOf(*this)), Taken);
    Taken.clear();
    return true;
  }

private:
  ArrayRef<Pass *> getHostPasses() const {
    return ArrayRef(Taken).drop_front();
  }

  compat::ScheduleRunner Run;
  std::vector<Pass *> Withheld;
  std::optional<compat::AbsentPasses> Absent;
  /// The tripwire, and then the host's passes.
  std::vector<Pass *> Taken;
};

} // namespace

Error compat::takeOver(PMTopLevelManager &Legacy, ScheduleRunner Run,
                       std::function<void(Error)> OnError,
                       std::vector<Pass *> Withheld) {
  PMDataManager *Modules = getModuleManager(Legacy);
  if (!Modules)
    return createStringError("the new pass manager needs a host that generates "
                             "code for a whole module");
  SmallVectorImpl<Pass *> &Scheduled = passesOf(*Modules);
  // A host may run one schedule more than once.
  if (!Scheduled.empty() && castLike(TakeOver(nullptr, {}), *Scheduled.front()))
    return Error::success();
  Modules->add(new TakeOver(std::move(Run), std::move(Withheld)),
               /*ProcessAnalysis=*/false);
  Modules->add(new Tripwire(std::move(OnError)), /*ProcessAnalysis=*/false);
  std::rotate(Scheduled.begin(), Scheduled.end() - 2, Scheduled.end());
  return Error::success();
}
