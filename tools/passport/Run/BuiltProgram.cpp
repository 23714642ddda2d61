// The user's own build, as `tune` and `bench` run it: many times, and out of
// sight. Each build replaces the last in the user's folder, so where all must
// stay ready to run, their links are kept and put in place for each run.

#include "Build/Account.h"
#include "Corpus/Clang.h"
#include "Process/ScratchFile.h"
#include "Run/Layouts.h"
#include "Run/Meters.h"
#include "Run/Program.h"
#include "Support/Assert.h"
#include "Support/Diagnostics.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
using namespace passport;
using namespace passport::tool;

namespace {

class BuiltProgram final : public Program {
public:
  BuiltProgram(StringRef Build, StringRef Run, ProgramOptions Opts)
      : Build(Build), Run{"/bin/sh", "-c", Run.str()}, Opts(std::move(Opts)) {
    Recipe = {Build.str(), Run.str()};
  }

  Expected<std::string> build(const Configuration &Config, unsigned Number,
                              const std::optional<Rebuild> &Part) override;
  Expected<std::vector<std::string>> launch(unsigned Number,
                                            unsigned Layout) const override {
    if (Error E = Opts.Layouts
                      ? Links[Number].install(getLayoutSeed(Number, Layout))
                      : Error::success())
      return E;
    return Run;
  }
  Error finish() const override {
    return Links.empty() ? Error::success() : Links.back().restore();
  }

private:
  void addModules(const AdvisedBuild &Stock, const BuildOutcome &Outcome);
  Error checkCompiled(ArrayRef<size_t> Changed,
                      const BuildOutcome &Outcome) const;
  Error keepLinks(const AdvisedBuild &Done, const Configuration &Config);

  std::string Build;
  std::vector<std::string> Run;
  ProgramOptions Opts;
  /// They hold the modules and the links.
  std::vector<AdvisedBuild> Kept;
  /// By number.
  std::vector<Layouts> Links;
};

} // namespace

void BuiltProgram::addModules(const AdvisedBuild &Stock,
                              const BuildOutcome &Outcome) {
  // A parallel build reports in any order.
  std::map<std::string, std::string> Saved;
  std::set<std::string> Commands;
  for (const BuildRecord &R : Outcome.Records)
    if (!R.Saved.empty()) {
      Saved[R.Saved] = R.Source;
      Commands.insert(join(keepCodeGeneration(R.Command, R.Folder), " "));
    }
  append_range(Recipe, Commands);
  for (const auto &[File, Source] : Saved) {
    Modules.push_back({Source, "", Opts.Llc});
    Modules.back().Job.Input = Stock.getModules() + "/" + File;
  }
}

/// Otherwise stock's code would be counted for a variant's.
Error BuiltProgram::checkCompiled(ArrayRef<size_t> Changed,
                                  const BuildOutcome &Outcome) const {
  for (size_t I : Changed)
    if (!Outcome.Hits.Unknown &&
        none_of(Outcome.Records, [&](const BuildRecord &R) {
          return R.Is == BuildRecord::CachedLink ||
                 (R.Source == Modules[I].Name && R.Is != BuildRecord::Deferred);
        }))
      return createStringError("the build did not compile " +
                               quote(Modules[I].Name) +
                               " again; --build must start from clean, as "
                               "'make clean && make' does");
  return Error::success();
}

Error BuiltProgram::keepLinks(const AdvisedBuild &Done,
                              const Configuration &Config) {
  bool IsOther = !Config.Build.empty();
  Expected<Layouts> Made =
      Layouts::collect(Done.getLayouts(), IsOther ? &Links.front() : nullptr);
  if (!Made)
    return Made.takeError();
  if (Links.empty() || IsOther)
    for (const std::string &Doubt : Made->getDoubts())
      WithColor::warning(errs(), "passport")
          << (IsOther ? "as " + Config.Name + ": " : "") << Doubt << '\n';
  Links.push_back(std::move(*Made));
  if (Links.size() > 1)
    return Error::success();

  // The run must fail without them, or the last build would be measured under
  // every name.
  if (Error E = run(0, Purpose::Check).takeError())
    return E;
  if (Error E = Links.front().spoil())
    return E;
  Expected<Output> Spoilt = execute(Run);
  if (Error E = joinErrors(Spoilt.takeError(), Links.front().restore()))
    return E;
  if (Spoilt->Status || Spoilt->Out != getOutput())
    return Error::success();
  return createStringError(
      "the run does not use what the build linked; if the build copies or "
      "installs the program, run it from where it was linked");
}

Expected<std::string> BuiltProgram::build(const Configuration &Config,
                                          unsigned Number,
                                          const std::optional<Rebuild> &Part) {
  PASSPORT_ASSERT((!Opts.Layouts || Number == Links.size()) &&
                  "kept builds come in order");
  BuildRequest Request;
  Request.NewPM = Config.NewPM;
  Request.Options = Config.Options;
  Request.Saves = !Number && !Opts.Layouts;
  if (Opts.Layouts) {
    Request.ClangFlags = {"-ffunction-sections", "-fuse-ld=lld"};
    // With no seed at all, the script would not note the link.
    for (unsigned Layout : seq_inclusive(1U, std::max(*Opts.Layouts, 1U)))
      Request.LayoutSeeds.push_back(getLayoutSeed(Number, Layout));
  }
  // Valgrind may give up on debug information that is newer than itself.
  Request.ClangFlags.emplace_back("-fdebug-default-version=4");
  Expected<AdvisedBuild> Done = AdvisedBuild::prepare(Request, Opts.Llc.Tools);
  if (!Done)
    return Done.takeError();
  bool IsOther = !Config.Build.empty();
  if (Error E = IsOther ? Links.front().remove() : Error::success())
    return E;
  ScratchFile Log;
  Expected<BuildOutcome> Outcome = Done->run(
      {"/bin/sh", "-c", R"(exec /bin/sh -c "$1" </dev/null >"$0" 2>&1)",
       Log.getPath(), IsOther ? Config.Build : Build});
  if (!Outcome)
    return Outcome.takeError();

  if (Outcome->Status) {
    std::string Failure = describeFailure({Outcome->Status, "", Log.read()});
    if (Part)
      return Failure;
    return createStringError("the build failed: " + Failure);
  }
  if (Part) {
    if (Error E = checkCompiled(Part->Changed, *Outcome))
      return E;
    return "";
  }
  std::string Why = Account(*Done, *Outcome, /*Saves=*/true).explainFailure();
  if (Why.empty() && Outcome->Records.empty() && !Outcome->Hits.Unknown)
    Why = "it compiled only configure's probes";
  // Another command may use another compiler.
  if (!Why.empty() && !IsOther)
    return createStringError("in the build, " + Why);
  if (Request.Saves)
    addModules(*Done, *Outcome);
  Kept.push_back(std::move(*Done));
  if (Error E =
          Opts.Layouts ? keepLinks(Kept.back(), Config) : Error::success())
    return E;
  return "";
}

std::unique_ptr<Program>
passport::makeBuiltProgram(StringRef Build, StringRef Run,
                           const ProgramOptions &Opts) {
  return std::make_unique<BuiltProgram>(Build, Run, Opts);
}
