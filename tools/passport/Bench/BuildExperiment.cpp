// An experiment on the user's own build. It is built once under each
// configuration, and the links are kept, so that runs of different
// configurations can follow each other closely.

#include "Bench/Programs.h"
#include "Build/Layouts.h"
#include "Build/ShellBuild.h"
#include "Process/Parallel.h"
#include "Run/Meters.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
using namespace passport;
using namespace passport::bench;
using namespace passport::tool;

static std::vector<Configuration> listConfigurations(const Experiment &Plan) {
  std::vector<Configuration> Chosen;
  if (Plan.Release)
    Chosen.push_back({"release", {"-regalloc-enable-advisor=release"}});
  if (Plan.Search)
    Chosen.push_back({"search", {"-passport-search"}});
  append_range(Chosen, Plan.Others);
  if (Plan.Tuned)
    Chosen.push_back({"tuned", {"-passport-tuning=" + Plan.TuningFile}});

  std::vector<Configuration> All = {{"stock", {}}};
  if (Plan.UnderNew)
    All.push_back({"stock", {}, /*NeedsPlugin=*/true, /*NewPM=*/true});
  for (Configuration &Config : Chosen)
    for (bool NewPM : {false, true}) {
      Config.NewPM = NewPM;
      if (NewPM ? Plan.UnderNew : Plan.UnderLegacy)
        All.push_back(Config);
    }
  // It comes last, so that the user's folder is left with stock's code.
  All.push_back({"control", {}});
  return All;
}

namespace {
struct Built {
  ShellBuild Done;
  Layouts Links;
};
} // namespace

static BuildRequest makeRequest(const Experiment &Plan,
                                const Configuration &Config, size_t Position) {
  BuildRequest Request;
  Request.NewPM = Config.NewPM;
  Request.Options = Config.Flags;
  Request.ClangFlags = {"-ffunction-sections", "-fuse-ld=lld"};
  // With no seed at all, the script would not note the link.
  for (unsigned Layout : seq_inclusive(1U, std::max(Plan.Layouts, 1U)))
    Request.LayoutSeeds.push_back(getLayoutSeed(Position, Layout));
  return Request;
}

static Error build(const Experiment &Plan, const BuildRequest &Request,
                   const Llc &Compiler, std::vector<Built> &Builds) {
  Expected<ShellBuild> Done =
      runShellBuild(Plan.BuildCommand, Request, Compiler);
  if (Error E = Done ? Done->check() : Done.takeError())
    return E;
  Expected<Layouts> Links = Layouts::collect(Done->Build.getLayouts());
  if (!Links)
    return Links.takeError();
  Builds.push_back({std::move(*Done), std::move(*Links)});
  return Error::success();
}

/// Otherwise the last build would be measured under every name.
static Error checkRunsLinks(const Layouts &Links, ArrayRef<std::string> Run) {
  for (const std::string &Doubt : Links.getDoubts())
    WithColor::warning(errs(), "passport") << Doubt << '\n';
  Expected<Output> Whole = execute(Run);
  if (!Whole || Whole->Status)
    return Whole ? createStringError("stock's program: " +
                                     describeFailure(*Whole))
                 : Whole.takeError();
  if (Error E = Links.spoil())
    return E;
  Expected<Output> Spoilt = execute(Run);
  if (Error E = joinErrors(Spoilt.takeError(), Links.restore()))
    return E;
  if (!findMismatch(*Spoilt, Whole->Out).empty())
    return Error::success();
  return createStringError(
      "the run does not use what the build linked; if the build copies or "
      "installs the program, run it from where it was linked");
}

Expected<Results> bench::conductOnBuild(const Experiment &Plan,
                                        const Llc &Compiler) {
  if (Error E =
          Plan.CountRuns ? findMeter("valgrind").takeError() : Error::success())
    return E;
  Results All;
  All.Workloads = {"program"};
  All.BuildCommand = Plan.BuildCommand;
  All.RunCommand = Plan.RunCommand;
  std::vector<BuildRequest> Requests;
  for (const Configuration &Config : listConfigurations(Plan)) {
    Requests.push_back(makeRequest(Plan, Config, Requests.size()));
    // A bad option must not wait for the builds before it.
    if (Error E = AdvisedBuild::prepare(Requests.back(), Compiler).takeError())
      return E;
    All.Outcomes.push_back({Config, {}, std::vector<Ran>(1)});
  }
  if (Error E = hashInputs(All))
    return E;

  const std::vector<std::string> Run = {"/bin/sh", "-c", Plan.RunCommand};
  std::vector<Built> Builds;
  auto BuildOne = [&](size_t I) -> Error {
    if (Error E = build(Plan, Requests[I], Compiler, Builds))
      return createStringError("as " + All.Outcomes[I].Config.getLabel() +
                               ": " + toString(std::move(E)));
    return I ? Error::success() : checkRunsLinks(Builds.front().Links, Run);
  };
  if (Error E = runStage("building", Requests.size(), /*Jobs=*/1, BuildOne))
    return E;

  auto Launch = [&](size_t, size_t Config,
                    unsigned Layout) -> Expected<std::vector<std::string>> {
    if (Error E = Builds[Config].Links.install(getLayoutSeed(Config, Layout)))
      return E;
    return Run;
  };
  Error Failure = measurePrograms(Plan, Launch, All);
  if (Error E = joinErrors(std::move(Failure), Builds.back().Links.restore()))
    return E;
  return All;
}
