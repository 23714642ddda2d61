#include "Bench/Experiment.h"
#include "Bench/Summary.h"
#include "Build/AdvisedBuild.h"
#include "Model/ModelFiles.h"
#include "Process/Parallel.h"
#include "Process/ScratchFile.h"
#include "Run/Meters.h"
#include "Run/Provenance.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "Support/OptionTable.h"
#include "passport/Model.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Object/ObjectFile.h"

using namespace llvm;
using namespace passport;
using namespace passport::bench;

namespace {

class Conductor {
public:
  Conductor(const Experiment &Plan, std::shared_ptr<const WorkFolder> Work)
      : Plan(Plan), Work(std::move(Work)), All(Plan.Known) {}

  Expected<Results> run() &&;

private:
  using CompileStep = function_ref<Error(size_t Unit, const CompileJob &)>;

  Error gather();
  Error forEachUnit(StringRef Doing, const Outcome &Of, CompileStep Step) const;
  Error score(Outcome &Of) const;
  Error emit(Outcome &Of, unsigned Number) const;
  Error findBestFlag();
  Error tune();
  Error compileAll();
  Error buildAll();

  const Experiment &Plan;
  std::shared_ptr<const WorkFolder> Work;
  std::vector<std::unique_ptr<Program>> Programs;
  Results All;
};

} // namespace

Error Conductor::gather() {
  ProgramOptions Opts{Plan.Llc, /*Jobs=*/1, Plan.Layouts, Work, All.HasLTO};
  if (Plan.isBuild()) {
    Programs.push_back(
        makeBuiltProgram(All.BuildCommand, All.RunCommand, Opts));
    // A bad option must not wait for the builds before it.
    for (const Outcome &Of : All.Outcomes)
      if (Error E =
              tool::AdvisedBuild::prepare(
                  {false, false, false, "", Of.Config.Options}, Plan.Llc.Tools)
                  .takeError())
        return E;
    return Error::success();
  }
  Programs.resize(Plan.Workloads.size());
  if (Error E = runStage("building", Programs.size(), Plan.Jobs, [&](size_t I) {
        const Workload &W = Plan.Workloads[I];
        return aboutWorkload(
            W.Name, makeProgram(W, All.Profiled, Opts).moveInto(Programs[I]));
      }))
    return E;
  if (Error E = findModules(Plan.ModulePaths, Plan.Llc).moveInto(All.Units))
    return E;
  for (const std::unique_ptr<Program> &Each : Programs)
    append_range(All.Units, Each->Modules);
  All.LlcFlags = All.Units.front().Job.Options;
  return Error::success();
}

Error Conductor::forEachUnit(StringRef Doing, const Outcome &Of,
                             CompileStep Step) const {
  std::string Label = Of.Config.getLabel();
  return runStage(
      Label + ": " + Doing.str(), All.Units.size(), Plan.Jobs,
      [&](size_t I) -> Error {
        CompileJob Job = Of.Config.apply(All.Units[I].Job).writing("obj");
        Job.Label.clear();
        if (Error E = Step(I, Job))
          return createStringError(quote(All.Units[I].Name) + ", as " + Label +
                                   ": " + toString(std::move(E)));
        return Error::success();
      });
}

/// This compilation also proves which manager runs.
Error Conductor::score(Outcome &Of) const {
  Of.Modules.resize(All.Units.size());
  return forEachUnit("scoring", Of, [&](size_t I, CompileJob Job) -> Error {
    ScratchFile Scores;
    Job.IsStock = false;
    Job.Under = Of.Config.NewPM ? Manager::New : Manager::Legacy;
    if (Error E =
            Job.with("-passport-score=" + Scores.getPath()).run().takeError())
      return E;
    Expected<std::vector<json::Object>> Records = Scores.readRecords();
    if (!Records)
      return Records.takeError();
    std::vector<FunctionScore> &Functions = Of.Modules[I].Functions;
    for (const json::Object &Record : *Records)
      Functions.push_back({textOf(Record, "function").str(),
                           Record.getNumber("score").value_or(0),
                           uint64_t(Record.getInteger("spills").value_or(0)),
                           uint64_t(Record.getInteger("reloads").value_or(0))});
    auto Name = std::mem_fn(&FunctionScore::Name);
    if (!equal(map_range(Functions, Name),
               map_range(All.getStock().Modules[I].Functions, Name)))
      return createStringError("its functions are not stock's");
    return Error::success();
  });
}

/// The compilation that is measured, and whose object is linked, writes no
/// report.
Error Conductor::emit(Outcome &Of, unsigned Number) const {
  std::vector<std::string> Objects;
  for (const std::unique_ptr<Program> &Each : Programs)
    for (size_t I : seq(Each->Modules.size()))
      Objects.push_back(Each->getObject(I, Number));
  while (Objects.size() != All.Units.size())
    Objects.push_back(Work->getPath("module" + Twine(Objects.size()) + "." +
                                    Twine(Number) + ".o"));
  return forEachUnit(
      "compiling", Of, [&](size_t I, const CompileJob &Job) -> Error {
        Compiled &Result = Of.Modules[I];
        if (Error E =
                measurePeakKiB(Job.writing("obj", Objects[I]).getCommand())
                    .moveInto(Result.PeakKiB))
          return E;
        auto File = object::ObjectFile::createObjectFile(Objects[I]);
        if (!File)
          return createStringError("cannot read its object: " +
                                   toString(File.takeError()));
        for (const object::SectionRef &Section : File->getBinary()->sections())
          Result.CodeBytes += Section.isText() ? Section.getSize() : 0;
        return Error::success();
      });
}

static std::string getCostFlag(unsigned Cost) {
  return "-regalloc-csr-first-time-cost=" + utostr(Cost);
}

Error Conductor::findBestFlag() {
  for (unsigned Cost : Plan.Costs) {
    Outcome Tried{{"cost " + utostr(Cost), {getCostFlag(Cost)}}};
    if (Error E = score(Tried))
      return E;
    All.Costs.emplace_back(Cost, summariseCode(All, Tried).Score.value_or(1));
  }
  sort(All.Costs, [](const auto &A, const auto &B) {
    return std::tie(A.second, A.first) < std::tie(B.second, B.first);
  });
  return Error::success();
}

Error Conductor::tune() {
  const Toolchain &Tools = Plan.Llc.Tools;
  std::vector<std::string> Command = {Tools.Self,
                                      "tune",
                                      "--llvm-bin=" + Tools.Folder,
                                      "--candidates=" + utostr(Plan.Candidates),
                                      "--jobs=" + utostr(Plan.Jobs),
                                      "-o",
                                      Work->getPath("tuning")};
  for (const std::string &Plugin : Tools.Plugins)
    Command.push_back("--plugin=" + Plugin);
  for (const std::string &Path : Plan.ModulePaths)
    Command.push_back(makeAbsolute(Path));
  for (const std::unique_ptr<Program> &Each : Programs)
    for (const ModuleJob &Unit : Each->Modules)
      Command.push_back(Unit.Job.Input);
  Command.emplace_back("--");
  append_range(Command, All.LlcFlags);
  // The next step's progress replaces this.
  if (errs().is_displayed())
    errs() << "tuning\r";
  if (Error E = measureCPUSeconds([&] {
                  return succeed(Command).takeError();
                }).moveInto(All.TuningSeconds))
    return createStringError("tuning: " + toString(std::move(E)));
  return Error::success();
}

Error Conductor::compileAll() {
  for (unsigned Number :
       seq<unsigned>(Plan.isBuild() ? 0 : All.Outcomes.size())) {
    Outcome &Of = All.Outcomes[Number];
    if (Of.Config.Name == "flag") {
      if (Error E = All.Costs.empty() ? findBestFlag() : Error::success())
        return E;
      Of.Config.Options = {getCostFlag(All.Costs.front().first)};
    } else if (Of.Config.Name == "tuned" && Of.Config.Options.empty()) {
      if (Error E = All.TuningSeconds ? Error::success() : tune())
        return E;
      Of.Config.Options = {"-passport-tuning=" + Work->getPath("tuning")};
    }
    if (Error E = score(Of))
      return E;
    if (Error E = measureCPUSeconds([&] {
                    return emit(Of, Number);
                  }).moveInto(Of.CompileSeconds))
      return E;
  }
  return Error::success();
}

/// Modules have their objects by now, and are only linked.
Error Conductor::buildAll() {
  size_t Each = All.Outcomes.size();
  return runStage(
      Plan.isBuild() ? "building" : "linking", Programs.size() * Each,
      Plan.Jobs, [&](size_t I) {
        unsigned Number = I % Each;
        const Configuration &Config = All.Outcomes[Number].Config;
        Program &Subject = *Programs[I / Each];
        Expected<std::string> Fault = Subject.build(
            Config, Number,
            Plan.isBuild() ? std::nullopt
                           : std::optional(Program::Rebuild{Number}));
        std::string Why = Fault ? *Fault : toString(Fault.takeError());
        return Why.empty()
                   ? Error::success()
                   : aboutWorkload(Subject.Name,
                                   createStringError("as " + Config.getLabel() +
                                                     ": " + Why));
      });
}

/// Notes the hash of each file that a configuration reads.
static Error hashInputs(Results &All) {
  for (Outcome &Of : All.Outcomes)
    for (StringRef Flag : Of.Config.Options) {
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

Expected<Results> Conductor::run() && {
  for (auto Phase : {&Conductor::gather, &Conductor::compileAll})
    if (Error E = (this->*Phase)())
      return E;
  if (Error E = hashInputs(All))
    return E;
  if (Error E = buildAll())
    return E;
  Error Failure = measurePrograms(Plan, Programs, All);
  for (const std::unique_ptr<Program> &Each : Programs)
    Failure = joinErrors(std::move(Failure), Each->finish());
  if (Failure)
    return Failure;
  if (!Plan.CountCompiles)
    return std::move(All);
  // The slowest step is the last, so that any mistake shows early.
  for (Outcome &Of : All.Outcomes)
    if (Error E =
            forEachUnit("counting", Of, [&](size_t I, const CompileJob &Job) {
              Expected<Counts> Total =
                  passport::count(Job.getCommand(), Detail::Instructions);
              Of.Modules[I].Instructions = Total ? Total->Instructions : 0;
              return Total.takeError();
            }))
      return E;
  return std::move(All);
}

Expected<Results> bench::conduct(const Experiment &Plan) {
  if (Error E =
          Plan.isBuild() ? Error::success() : findMeter("time").takeError())
    return E;
  if (Plan.CountCompiles || (Plan.CountRuns && Plan.ModulePaths.empty()))
    if (Error E = findMeter("valgrind").takeError())
      return E;
  Expected<std::unique_ptr<WorkFolder>> Work = WorkFolder::open(Plan.Keep);
  if (!Work)
    return Work.takeError();
  return Conductor(Plan, std::move(*Work)).run();
}
