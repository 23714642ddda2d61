#include "Build/Account.h"
#include "Build/SavedModules.h"
#include "Support/Diagnostics.h"
#include "Toolchain/Subcommand.h"

using namespace llvm;
using namespace passport;
using namespace passport::tool;

static Subcommand::Action runBuild;
static Subcommand
    Command("build",
            "Run any build with Passport in its compilers, as in: "
            "passport build --tuning my.tuning -- make -j8",
            runBuild);
static cl::list<std::string> Misplaced(cl::Positional, cl::sub(Command),
                                       cl::desc("-- <command>"));
static cl::opt<bool> Release("release", cl::sub(Command),
                             cl::desc("Have the model advise the allocator"));
static cl::opt<std::string> ModelFile(
    "model", cl::sub(Command), cl::value_desc("file"),
    cl::desc("Have this model advise it, in the built-in one's place"));
static cl::opt<bool>
    Search("search", cl::sub(Command),
           cl::desc("Try several policies on the functions that matter"));
static cl::opt<bool>
    NewPM("new-pm", cl::sub(Command),
          cl::desc("Generate code under the new pass manager"));
static cl::opt<std::string> TuningFile("tuning", cl::sub(Command),
                                       cl::value_desc("file"),
                                       cl::desc("Replay this tuning file"));
static cl::opt<std::string>
    Folder("save", cl::sub(Command), cl::value_desc("folder"),
           cl::desc("Add the build's modules to this corpus, for tune, train "
                    "and bench"));

static Error save(const AdvisedBuild &Build, const BuildOutcome &Outcome) {
  std::vector<ModuleSource> Sources =
      listSavedModules(Outcome.Records, Build.getModules());
  if (Sources.empty())
    return Error::success();
  Expected<CorpusCounts> Counts = addToCorpus(Folder, Sources, /*Jobs=*/0);
  if (!Counts)
    return Counts.takeError();
  errs() << "passport: saved " << countOf(Counts->Written, "module") << "; "
         << quote(Folder) << " has " << Counts->Total << '\n';
  return Error::success();
}

static Expected<Status> runBuild(const CompileJob &Llc) {
  if (Llc.Options.empty() || !Misplaced.empty())
    return createStringError("give the build's command after --, as in: "
                             "passport build --release -- make");
  for (const cl::opt<std::string> *Path : {&ModelFile, &TuningFile, &Folder})
    if (Path->getNumOccurrences() && Path->empty())
      return createStringError("--" + Path->ArgStr + " needs a name");
  bool Saves = !Folder.empty();
  if (Error E = Saves ? checkCorpusTakesModules(Folder) : Error::success())
    return E;
  BuildRequest Request{Release || !ModelFile.empty(), NewPM, Saves, TuningFile};
  if (Search)
    Request.Options = {"-passport-search"};
  if (!ModelFile.empty())
    Request.Options.push_back("-regalloc-model=" + ModelFile);
  Expected<AdvisedBuild> Build = AdvisedBuild::prepare(Request, Llc.Tools);
  if (!Build)
    return Build.takeError();

  Expected<BuildOutcome> Outcome = Build->run(Llc.Options);
  if (!Outcome)
    return Outcome.takeError();
  Account Told(*Build, *Outcome, Saves);
  Told.print();
  if (Error E = Saves ? save(*Build, *Outcome) : Error::success()) {
    printError(std::move(E));
    return Outcome->Status ? Status(Outcome->Status) : Trouble;
  }
  if (Outcome->Status)
    return Status(Outcome->Status);
  std::string Why = Told.explainFailure();
  if (Why.empty())
    return Clean;
  printError(createStringError((Build->getTuning() ? "nothing was replayed: "
                                                   : "nothing was advised: ") +
                               Why));
  return Found;
}
