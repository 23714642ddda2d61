// Checks, times and counts the programs of an experiment.

#include "Bench/Experiment.h"
#include "Process/Parallel.h"
#include "Run/Timing.h"
#include "Support/Diagnostics.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
using namespace passport;
using namespace passport::bench;
using Purpose = Program::Purpose;

namespace {

/// One program, under every configuration.
struct Contest {
  const Experiment &Plan;
  Program &Subject;
  Results &All;
  size_t Workload;

  Ran &get(size_t Config) const {
    return All.Outcomes[Config].Programs[Workload];
  }
  Error checkOutputs(size_t) const;
  /// Times each right program once, in an order that depends on \p Round.
  Error timeRound(size_t Round) const;
  Error countExecuted(size_t Config) const;
};

} // namespace

Error Contest::checkOutputs(size_t) const {
  if (Error E = Subject.run(0, Purpose::Check).takeError())
    return E;
  // A shell command may check for itself.
  if (Subject.getOutput().empty() && !Plan.isBuild())
    return createStringError("it prints nothing, so it cannot be checked");
  if (Subject.getOutput().empty())
    WithColor::note(errs(), "passport")
        << "the run prints nothing, so only its exit code is checked\n";
  for (size_t Config : seq(All.Outcomes.size())) {
    Expected<ProgramRun> Got = Subject.run(Config, Purpose::Check);
    if (!Got)
      return Got.takeError();
    get(Config).Mismatch = Got->Mismatch;
    get(Config).Layouts = Plan.Layouts;
  }
  return Error::success();
}

/// Under valgrind a right program may print other addresses, so its output is
/// not compared there.
Error Contest::countExecuted(size_t Config) const {
  if (!get(Config).Mismatch.empty())
    return Error::success();
  Expected<std::vector<std::string>> Command = Subject.launch(Config, 0);
  if (!Command)
    return Command.takeError();
  return passport::count(*Command, Detail::Branches, Subject.Folder)
      .moveInto(get(Config).Executed);
}

Error Contest::timeRound(size_t Round) const {
  for (size_t Config : shuffleBuilds(All.Outcomes.size(), Round)) {
    Ran &Each = get(Config);
    if (!Each.Mismatch.empty())
      continue;
    Expected<ProgramRun> Got = Subject.run(
        Config, Purpose::Time, Plan.Layouts ? 1 + (Round % Plan.Layouts) : 0);
    if (!Got)
      return Got.takeError();
    Each.Seconds.push_back(Got->Seconds);
    Each.Mismatch = Got->Mismatch;
    if (!Each.Mismatch.empty())
      Each.Seconds.clear();
  }
  return Error::success();
}

Error bench::aboutWorkload(StringRef Name, Error E) {
  if (!E || Name.empty())
    return E;
  return createStringError("workload " + quote(Name) + ": " +
                           toString(std::move(E)));
}

Error bench::measurePrograms(const Experiment &Plan,
                             ArrayRef<std::unique_ptr<Program>> Programs,
                             Results &All) {
  size_t Count = Programs.size();
  for (const std::unique_ptr<Program> &Each : Programs)
    All.Workloads.push_back(Each->Name.empty() ? "program" : Each->Name);
  for (Outcome &Of : All.Outcomes)
    Of.Programs.resize(Count);
  auto Repeat = [&](StringRef Doing, size_t Times, unsigned Jobs, auto Step) {
    return runStage(Doing, Count * Times, Jobs, [&](size_t I) {
      Program &Subject = *Programs[I % Count];
      return aboutWorkload(
          Subject.Name,
          (Contest{Plan, Subject, All, I % Count}.*Step)(I / Count));
    });
  };
  if (Error E = Repeat("checking", 1, Plan.Jobs, &Contest::checkOutputs))
    return E;
  if (Error E = Repeat("timing", Plan.Repeats, /*Jobs=*/1, &Contest::timeRound))
    return E;
  return Repeat("counting", Plan.CountRuns ? All.Outcomes.size() : 0, Plan.Jobs,
                &Contest::countExecuted);
}
