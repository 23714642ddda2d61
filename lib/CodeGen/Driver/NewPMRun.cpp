#include "Check/Checker.h"
#include "Check/Fingerprint.h"
#include "Compat/AnalysisLoan.h"
#include "Compat/LegacySchedule.h"
#include "Compat/PassArguments.h"
#include "Compat/TakeOver.h"
#include "Driver/Compilation.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace passport;

static void printSavings(RunState &State) {
  auto CountReuses = [](auto &Results) {
    return sum_of(make_second_range(Results.Spares.getReuses()), 0U);
  };
  errs() << formatv(
                "passport: {0} passes and {1} analyses were idle\n"
                "passport: {2} results and {3} schedulers were used again\n",
                State.Counts.IdlePasses, State.Counts.IdleAnalyses,
                CountReuses(State.getResults<Function>()) +
                    CountReuses(State.getResults<MachineFunction>()),
                State.Counts.KeptSchedulers)
                .str();
}

static Error run(Module &M, PMTopLevelManager &Legacy,
                 ArrayRef<Pass *> TopLevel, const Registry &R, const Setup &S,
                 ArrayRef<Pass *> Withheld) {
  const PipelineOptions &Opts = S.Opts.Pipeline;
  Expected<Schedule> Planned = readSchedule(TopLevel, R);
  if (!Planned)
    return Planned.takeError();
  if (Error E = checkForcedPasses(Planned->Steps, Opts))
    return E;

  SavingOptions Saving = S.Saving;
  Saving.Fingerprint = [](const IdleSubject &Of) {
    return Of.Code ? fingerprint(*Of.Code) : fingerprint(Of.IR);
  };
  RunState State(M, Legacy, R, Opts, std::move(Saving), Withheld);
  std::optional<Checker> Checks;
  if (!Opts.CheckFile.empty())
    Checks.emplace(State, *Planned);
  if (Error E = runPlan(M, *Planned, State, Checks ? &*Checks : nullptr))
    return E;
  if (Error E = Checks ? Checks->finish() : Error::success())
    return E;

  if (Opts.Summary)
    errs() << formatv("passport: the new pass manager ran {0} native and {1} "
                      "adapted passes\n",
                      State.Counts.Native, State.Counts.Adapted)
                  .str();
  if (Opts.Summary && !Opts.Idle.empty())
    printSavings(State);
  return Error::success();
}

/// The legacy passes whose hand-made twins will run in their place.
static Expected<std::vector<Pass *>> listReplaced(PMTopLevelManager &Legacy,
                                                  const Registry &R,
                                                  const PipelineOptions &Opts) {
  std::vector<Pass *> Replaced;
  PMDataManager *Modules = compat::getModuleManager(Legacy);
  if (!Modules || R.passes().empty())
    return Replaced;
  Expected<Schedule> Planned = readSchedule(compat::passesOf(*Modules), R);
  if (!Planned)
    return Planned.takeError();
  for (auto [S, P, Placed] :
       zip(Planned->Steps, Planned->Passes, place(Planned->Steps, Opts, {})))
    if (S.HasHandMadeTwin && Placed.On == Placement::Side::Native)
      Replaced.push_back(P);
  return Replaced;
}

Error passport::runUnderNewPM(PMTopLevelManager &Legacy, const Registry &R,
                              const Setup &S) {
  if (Error E = compat::checkLoans())
    return E;
  if (Error E = compat::checkPassArguments())
    return E;
  std::vector<Pass *> Withheld;
  if (Error E =
          S.Opts.Pipeline.IsUnaided
              ? listReplaced(Legacy, R, S.Opts.Pipeline).moveInto(Withheld)
              : Error::success())
    return E;
  return compat::takeOver(
      Legacy,
      [&, Withheld](Module &M, ArrayRef<Pass *> TopLevel) {
        if (Error E = run(M, Legacy, TopLevel, R, S, Withheld))
          R.fail(std::move(E));
      },
      [&R](Error E) { R.fail(std::move(E)); }, Withheld);
}
