#include "Compat/TakeOver.h"
#include "Compat/AnalysisLoan.h"
#include "Compat/LegacySchedule.h"
#include "Compat/PassArguments.h"
#include "NewPM/PlanBuilder.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace passport;

namespace {

// As an empty manager, it is not timed or blamed for what its passes do.
class TakeOver final : public FPPassManager {
public:
  TakeOver(const Registry &R, const PipelineOptions &Opts) : R(R), Opts(Opts) {}

  StringRef getPassName() const override { return "New Pass Manager"; }

  bool runOnModule(Module &M) override {
    SmallVectorImpl<Pass *> &Scheduled =
        compat::passesOf(compat::managerOf(*this));
    Taken.assign(Scheduled.begin() + 1, Scheduled.end());
    if (Error E = run(M))
      R.fail(std::move(E));
    // The host's loop reads the schedule's length afresh, and now ends.
    Scheduled.truncate(1);
    return true;
  }

  bool doFinalization(Module &M) override {
    for (Pass *P : reverse(Taken))
      P->doFinalization(M);
    // The host counts down, so it will own these again but not revisit them.
    append_range(compat::passesOf(compat::managerOf(*this)), Taken);
    Taken.clear();
    return true;
  }

private:
  Error run(Module &M) {
    Expected<Schedule> Planned = readSchedule(Taken, R);
    if (!Planned)
      return Planned.takeError();
    RunState State(M, *compat::managerOf(*this).getTopLevelManager(), R, Opts);
    if (Error E = runPlan(M, *Planned, State))
      return E;
    if (Opts.Summary)
      errs() << formatv("passport: the new pass manager ran {0} native and {1} "
                        "adapted passes\n",
                        State.Counts.Native, State.Counts.Adapted)
                    .str();
    return Error::success();
  }

  const Registry &R;
  const PipelineOptions &Opts;
  std::vector<Pass *> Taken;
};

} // namespace

Error passport::takeOver(PMTopLevelManager &Legacy, const Registry &R,
                         const PipelineOptions &Opts) {
  if (Error E = compat::checkLoans())
    return E;
  if (Error E = compat::checkPassArguments())
    return E;
  PMDataManager *Modules = compat::getModuleManager(Legacy);
  if (!Modules)
    return createStringError("the new pass manager needs a host that generates "
                             "code for a whole module");
  SmallVectorImpl<Pass *> &Scheduled = compat::passesOf(*Modules);
  // A host may run one schedule more than once.
  if (!Scheduled.empty() && dynamic_cast<TakeOver *>(Scheduled.front()))
    return Error::success();
  Modules->add(new TakeOver(R, Opts), /*ProcessAnalysis=*/false);
  std::rotate(Scheduled.begin(), Scheduled.end() - 1, Scheduled.end());
  return Error::success();
}
