#include "Bench/Experiment.h"
#include "Bench/Programs.h"
#include "Bench/Summary.h"
#include "Model/ModelFiles.h"
#include "Plugin/OptionTable.h"
#include "Process/Parallel.h"
#include "Run/Meters.h"
#include "Run/Provenance.h"
#include "Run/WorkloadBuild.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "passport/Model.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace passport;
using namespace passport::bench;

namespace {

class Conductor {
public:
  Conductor(const Experiment &Plan, const WorkFolder &Work)
      : Plan(Plan), Work(Work) {}

  Expected<Results> run() &&;

private:
  using CompileStep = Error (ModuleCompiler::*)(const Unit &,
                                                const Configuration &,
                                                Compiled &) const;

  Error gatherUnits();
  Error forEachUnit(StringRef Doing, CompileStep Step, Outcome &Of);
  Expected<Outcome> score(const Configuration &Config);
  Error add(const Configuration &Config);
  Error addUnderEachManager(Configuration Config);
  Error addBestFlag();
  Error addTuned();
  Error compileAll();
  Error linkAll(size_t Index);
  Error runAll();

  std::string getProgram(size_t Index, size_t Config, unsigned Layout) const;

  const Experiment &Plan;
  const WorkFolder &Work;
  Results All;
};

} // namespace

Error Conductor::gatherUnits() {
  All.Units = Plan.Units;
  for (const Workload &W : Plan.Workloads)
    All.Workloads.push_back(W.Name);
  std::vector<std::vector<std::string>> Made(Plan.Workloads.size());
  if (Error E = runStage("building", Made.size(), Plan.Jobs, [&](size_t I) {
        return aboutWorkload(
            All, I,
            makeBitcode(Plan.Workloads[I], Plan.Profiled, Plan.With.Tools, Work)
                .moveInto(Made[I]));
      }))
    return E;
  for (auto [W, Files] : zip(Plan.Workloads, Made))
    for (auto [Source, File] : zip(W.Sources, Files))
      All.Units.push_back({W.Name + "/" + Source, W.Name, File});
  return Error::success();
}

Error Conductor::forEachUnit(StringRef Doing, CompileStep Step, Outcome &Of) {
  std::string Label = Of.Config.getLabel();
  return runStage(Label + ": " + Doing.str(), All.Units.size(), Plan.Jobs,
                  [&](size_t I) -> Error {
                    const Unit &U = All.Units[I];
                    if (Error E =
                            (Plan.With.*Step)(U, Of.Config, Of.Modules[I]))
                      return createStringError(quote(U.Name) + ", as " + Label +
                                               ": " + toString(std::move(E)));
                    return Error::success();
                  });
}

Expected<Outcome> Conductor::score(const Configuration &Config) {
  Outcome Of{Config, std::vector<Compiled>(All.Units.size()),
             std::vector<Ran>(All.Workloads.size())};
  if (Error E = forEachUnit("scoring", &ModuleCompiler::score, Of))
    return E;
  if (All.Outcomes.empty())
    return Of;
  auto GetNames = [](const Compiled &Module) {
    return map_range(Module.Functions, std::mem_fn(&FunctionScore::Name));
  };
  for (auto [U, Old, New] : zip(All.Units, All.getStock().Modules, Of.Modules))
    if (!equal(GetNames(Old), GetNames(New)))
      return createStringError(quote(U.Name) + ", as " + Config.getLabel() +
                               ": its functions are not stock's");
  return Of;
}

Error Conductor::add(const Configuration &Config) {
  Expected<Outcome> Of = score(Config);
  if (!Of)
    return Of.takeError();
  for (auto [I, Module] : enumerate(Of->Modules))
    Module.Object = Work.getPath("module" + Twine(I) + "." +
                                 Twine(All.Outcomes.size()) + ".o");
  auto Emit = [&] {
    return forEachUnit("compiling", &ModuleCompiler::emit, *Of);
  };
  if (Error E = measureCPUSeconds(Emit).moveInto(Of->CompileSeconds))
    return E;
  All.Outcomes.push_back(std::move(*Of));
  return Error::success();
}

Error Conductor::addUnderEachManager(Configuration Config) {
  if (Error E = Plan.UnderLegacy ? add(Config) : Error::success())
    return E;
  Config.NewPM = true;
  return Plan.UnderNew ? add(Config) : Error::success();
}

Error Conductor::addBestFlag() {
  auto WithCost = [](std::string Name, unsigned Cost) {
    return Configuration{std::move(Name),
                         {"-regalloc-csr-first-time-cost=" + utostr(Cost)}};
  };
  for (unsigned Cost : Plan.Costs) {
    Expected<Outcome> Tried = score(WithCost("cost " + utostr(Cost), Cost));
    if (!Tried)
      return Tried.takeError();
    All.Costs.emplace_back(Cost, summariseCode(All, *Tried).Score.value_or(1));
  }
  sort(All.Costs, [](const auto &A, const auto &B) {
    return std::tie(A.second, A.first) < std::tie(B.second, B.first);
  });
  return addUnderEachManager(WithCost("flag", All.Costs.front().first));
}

static std::vector<std::string>
getTuneCommand(const Experiment &Plan, ArrayRef<Unit> Units, StringRef File) {
  std::vector<std::string> Command = {Plan.Self,
                                      "tune",
                                      "--llvm-bin=" + Plan.With.Tools,
                                      "--candidates=" + utostr(Plan.Candidates),
                                      "-o",
                                      File.str()};
  if (Plan.Jobs)
    Command.push_back("--jobs=" + utostr(Plan.Jobs));
  for (const std::string &Plugin : Plan.With.Plugins)
    Command.push_back("--plugin=" + Plugin);
  if (Plan.CorpusFolder.empty())
    append_range(Command, map_range(Units, std::mem_fn(&Unit::Path)));
  else
    Command.push_back(Plan.CorpusFolder);
  Command.emplace_back("--");
  append_range(Command, Plan.With.LlcFlags);
  return Command;
}

Error Conductor::addTuned() {
  std::string File = Plan.TuningFile;
  if (File.empty()) {
    File = Work.getPath("tuning");
    // The next step's progress replaces this.
    if (errs().is_displayed())
      errs() << "tuning\r";
    if (Error E =
            measureCPUSeconds([&] {
              return succeed(getTuneCommand(Plan, All.Units, File)).takeError();
            }).moveInto(All.TuningSeconds))
      return createStringError("tuning: " + toString(std::move(E)));
  }
  return addUnderEachManager(
      {"tuned", {"-passport-tuning=" + File}, /*NeedsPlugin=*/true});
}

Error Conductor::compileAll() {
  Configuration Stock{"stock", {}};
  if (Error E = add(Stock))
    return E;
  Stock.NewPM = true;
  if (Error E = Plan.UnderNew ? add(Stock) : Error::success())
    return E;
  if (Error E = Plan.BestFlag ? addBestFlag() : Error::success())
    return E;
  std::vector<Configuration> Fixed;
  if (Plan.Control)
    Fixed.push_back({"control", {}});
  if (Plan.Basic)
    Fixed.push_back({"basic", {"-regalloc=basic"}});
  if (Plan.Release)
    Fixed.push_back({"release",
                     {"-regalloc-enable-advisor=release"},
                     /*NeedsPlugin=*/true});
  if (Plan.Search)
    Fixed.push_back({"search", {"-passport-search"}, /*NeedsPlugin=*/true});
  append_range(Fixed, Plan.Others);
  for (const Configuration &Config : Fixed)
    if (Error E = addUnderEachManager(Config))
      return E;
  return Plan.Tuned ? addTuned() : Error::success();
}

// Names of one length give each program the same stack addresses.
std::string Conductor::getProgram(size_t Index, size_t Config,
                                  unsigned Layout) const {
  auto InHex = [](size_t N) {
    return utohexstr(N, /*LowerCase=*/true, /*Width=*/2);
  };
  return Work.getPath(All.Workloads[Index] + "." + InHex(Config) +
                      (Layout ? "." + InHex(Layout) : "") + ".exe");
}

Error Conductor::linkAll(size_t Index) {
  const Workload &W = Plan.Workloads[Index];
  for (auto [Config, Of] : enumerate(All.Outcomes))
    for (unsigned Layout : seq_inclusive(0U, Plan.Layouts)) {
      std::vector<std::string> Words;
      for (auto [U, Module] : zip(All.Units, Of.Modules))
        if (U.Group == W.Name)
          Words.push_back(Module.Object);
      if (unsigned Seed = getLayoutSeed(Config, Layout))
        append_values(Words, "--ld-path=" + Plan.With.Tools + "/ld.lld",
                      "-Wl,--shuffle-sections=.text*=" + utostr(Seed),
                      "-Wl,--randomize-section-padding=" + utostr(Seed));
      if (Error E = link(W, Words, getProgram(Index, Config, Layout),
                         Plan.With.Tools))
        return E;
    }
  return Error::success();
}

Error Conductor::runAll() {
  if (Error E =
          runStage("linking", Plan.Workloads.size(), Plan.Jobs,
                   [&](size_t I) { return aboutWorkload(All, I, linkAll(I)); }))
    return E;
  auto Launch = [&](size_t Index, size_t Config,
                    unsigned Layout) -> Expected<std::vector<std::string>> {
    std::vector<std::string> Command = {getProgram(Index, Config, Layout)};
    append_range(Command, Plan.Workloads[Index].Arguments);
    return Command;
  };
  return measurePrograms(Plan, Launch, All);
}

Expected<Results> Conductor::run() && {
  All.LlcFlags = Plan.With.LlcFlags;
  All.Profiled = Plan.Profiled;
  All.Excluded = Plan.Excluded;
  for (auto Phase :
       {&Conductor::gatherUnits, &Conductor::compileAll, &Conductor::runAll})
    if (Error E = (this->*Phase)())
      return E;
  // The slowest step is the last, so that any mistake shows early.
  if (Plan.CountCompiles)
    for (Outcome &Of : All.Outcomes)
      if (Error E =
              forEachUnit("counting", &ModuleCompiler::countInstructions, Of))
        return E;
  if (Error E = hashInputs(All))
    return E;
  return std::move(All);
}

Error bench::hashInputs(Results &All) {
  for (Outcome &Of : All.Outcomes)
    for (StringRef Flag : Of.Config.Flags) {
      if (Flag == "-regalloc-enable-advisor=release")
        Of.Hashes.try_emplace("regalloc-model",
                              hashBytes(Model::getEmbeddedFile()));
      if (!hasTrait(Flag, OptionInfo::Reads) || !Flag.contains('='))
        continue;
      std::string Contents;
      for (const std::string &File : listModelFiles(Flag.split('=').second)) {
        Expected<std::string> Bytes = readFile(File);
        if (!Bytes)
          return Bytes.takeError();
        Contents += *Bytes;
      }
      Of.Hashes[getOptionName(Flag).str()] = hashBytes(Contents);
    }
  return Error::success();
}

Expected<Results> bench::conduct(const Experiment &Plan) {
  if (Error E = findMeter("time").takeError())
    return E;
  if (Plan.CountCompiles || (Plan.CountRuns && !Plan.Workloads.empty()))
    if (Error E = findMeter("valgrind").takeError())
      return E;
  Expected<std::unique_ptr<WorkFolder>> Work = WorkFolder::open(Plan.Keep);
  if (!Work)
    return Work.takeError();
  return Conductor(Plan, **Work).run();
}
