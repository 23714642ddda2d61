#include "Bench/Programs.h"
#include "Process/Parallel.h"
#include "Run/Meters.h"
#include "Support/Diagnostics.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/WithColor.h"
#include <chrono>
#include <random>

using namespace llvm;
using namespace passport;
using namespace passport::bench;

namespace {

struct TimedOutput : Output {
  double Seconds = 0;
};

/// One workload, under every configuration.
struct Contest {
  const Experiment &Plan;
  Launcher Launch;
  Results &All;
  size_t Workload;

  Ran &get(size_t Config) const {
    return All.Outcomes[Config].Programs[Workload];
  }
  StringRef getFolder() const {
    return Plan.Workloads.empty() ? "."
                                  : StringRef(Plan.Workloads[Workload].Folder);
  }
  Expected<TimedOutput> run(size_t Config, unsigned Layout,
                            unsigned Seconds = 0) const;
  Error checkOutputs() const;
  /// Times each right program once, in an order that depends on \p Round.
  Error timeRound(unsigned Round) const;
  Error countExecuted(size_t Config) const;
};

} // namespace

Expected<TimedOutput> Contest::run(size_t Config, unsigned Layout,
                                   unsigned Seconds) const {
  Expected<std::vector<std::string>> Command = Launch(Workload, Config, Layout);
  if (!Command)
    return Command.takeError();
  std::vector<std::string> Words = enter(getFolder());
  append_range(Words, *Command);
  auto Start = std::chrono::steady_clock::now();
  Expected<Output> Result = execute(Words, Seconds);
  std::chrono::duration<double> Taken =
      std::chrono::steady_clock::now() - Start;
  if (!Result)
    return Result.takeError();
  return TimedOutput{std::move(*Result), Taken.count()};
}

static Error refuseUnrepeatable() {
  return createStringError("stock's program does not print the same each time");
}

Error Contest::checkOutputs() const {
  Ran &Stock = get(0);
  Expected<TimedOutput> First = run(0, 0);
  if (!First)
    return First.takeError();
  if (First->Status)
    return createStringError("stock's program: " + describeFailure(*First));
  // A shell command may check for itself.
  if (First->Out.empty() && Plan.RunCommand.empty())
    return createStringError("it prints nothing, so it cannot be checked");
  if (First->Out.empty())
    WithColor::note(errs(), "passport")
        << "the run prints nothing, so only its exit code is checked\n";
  Stock.Printed = First->Out;

  // A miscompiled program may never end.
  unsigned Limit = 10 + unsigned(20 * First->Seconds);
  for (size_t Config : seq(All.Outcomes.size())) {
    Expected<TimedOutput> Got = run(Config, 0, Limit);
    if (!Got)
      return Got.takeError();
    get(Config).Mismatch = findMismatch(*Got, Stock.Printed);
    get(Config).Layouts = Plan.Layouts;
    if (!Stock.Mismatch.empty())
      return refuseUnrepeatable();
  }
  return Error::success();
}

Error Contest::countExecuted(size_t Config) const {
  if (!get(Config).Mismatch.empty())
    return Error::success();
  Expected<std::vector<std::string>> Command = Launch(Workload, Config, 0);
  if (!Command)
    return Command.takeError();
  return count(*Command, Detail::Branches, getFolder())
      .moveInto(get(Config).Executed);
}

Error Contest::timeRound(unsigned Round) const {
  auto Order = to_vector(seq(All.Outcomes.size()));
  llvm::shuffle(Order.begin(), Order.end(), std::mt19937(Round));
  for (size_t Config : Order) {
    Ran &Each = get(Config);
    if (!Each.Mismatch.empty())
      continue;
    Expected<TimedOutput> Got =
        run(Config, Plan.Layouts ? 1 + (Round % Plan.Layouts) : 0);
    if (!Got)
      return Got.takeError();
    Each.Seconds.push_back(Got->Seconds);
    Each.Mismatch = findMismatch(*Got, get(0).Printed);
    if (!Each.Mismatch.empty())
      Each.Seconds.clear();
  }
  return get(0).Mismatch.empty() ? Error::success() : refuseUnrepeatable();
}

Error bench::aboutWorkload(const Results &All, size_t Workload, Error E) {
  if (!E || !All.BuildCommand.empty())
    return E;
  return createStringError("workload " + quote(All.Workloads[Workload]) + ": " +
                           toString(std::move(E)));
}

Error bench::measurePrograms(const Experiment &Plan, Launcher Launch,
                             Results &All) {
  size_t Count = All.Workloads.size();
  auto Repeat = [&](StringRef Doing, size_t Times, unsigned Jobs,
                    function_ref<Error(const Contest &, size_t)> Step) {
    return runStage(Doing, Count * Times, Jobs, [&](size_t I) {
      return aboutWorkload(All, I % Count,
                           Step({Plan, Launch, All, I % Count}, I / Count));
    });
  };
  // A build's configurations all run from the same files.
  unsigned Jobs = Plan.RunCommand.empty() ? Plan.Jobs : 1;
  if (Error E = Repeat("checking", 1, Jobs, [](const Contest &C, size_t) {
        return C.checkOutputs();
      }))
    return E;
  if (Error E = Repeat("timing", Plan.Repeats, /*Jobs=*/1,
                       std::mem_fn(&Contest::timeRound)))
    return E;
  return Repeat("counting", Plan.CountRuns ? All.Outcomes.size() : 0, Jobs,
                std::mem_fn(&Contest::countExecuted));
}
