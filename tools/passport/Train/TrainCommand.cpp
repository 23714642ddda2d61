#include "Model/ModelFiles.h"
#include "Plot/RatioPlot.h"
#include "Process/OutputLock.h"
#include "Process/Parallel.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "Toolchain/Subcommand.h"
#include "Train/CountedTraining.h"
#include "Train/History.h"
#include "Train/Trainer.h"
#include "absl/container/btree_set.h"
#include "absl/strings/str_format.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/WithColor.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using namespace passport;
using namespace passport::tool;

static Subcommand::Action runTrain;
static Subcommand Command("train",
                          "Train a model on a corpus, as in: "
                          "passport train corpus -o my.safetensors",
                          runTrain, Subcommand::IgnoresVariable);
static cl::opt<std::string> Folder(cl::Positional, cl::Required,
                                   cl::sub(Command),
                                   cl::desc("<corpus, or manifest.json>"));
static cl::opt<std::string> ModelFile("o", cl::Required, cl::sub(Command),
                                      cl::value_desc("file"),
                                      cl::desc("Write the model here"));
static cl::opt<std::string>
    CurveFile("curve", cl::sub(Command), cl::value_desc("file"),
              cl::desc("Draw the learning curve here (default: MODEL.svg)"));
static cl::opt<std::string>
    HistoryFile("history", cl::sub(Command), cl::value_desc("file"),
                cl::desc("Record the run here (default: MODEL.json)"));
static cl::opt<std::string>
    BaseFile("from", cl::sub(Command), cl::value_desc("file"),
             cl::desc("With a manifest: the model to add rules to"));
static cl::opt<std::string> SetFile(
    "candidate-set", cl::sub(Command), cl::value_desc("file"),
    cl::desc("Also train candidates for 'passport tune', and write them here"));
static cl::opt<std::string> CheckpointFolder(
    "checkpoint", cl::sub(Command), cl::value_desc("folder"),
    cl::desc("Keep finished work here, and resume from it (default: "
             "MODEL.checkpoint)"));
static cl::list<std::string> Validation(
    "validation", cl::CommaSeparated, cl::sub(Command),
    cl::value_desc("project,..."),
    cl::desc("Only measure on these (default: one project in five)"));
static cl::opt<uint64_t> Seed("seed", cl::init(TrainingOptions().Seed),
                              cl::sub(Command), cl::value_desc("n"),
                              cl::desc("Seed the search (default: 1)"));
static cl::opt<unsigned> Rounds("rounds", cl::init(TrainingOptions().Rounds),
                                cl::sub(Command), cl::value_desc("n"),
                                cl::desc("Rounds of search (default: 6)"));
static cl::opt<unsigned> Probes(
    "probes", cl::init(TrainingOptions().Probes), cl::sub(Command),
    cl::value_desc("n"),
    cl::desc("Changes to try on each function in a round (default: 12)"));
static cl::opt<unsigned>
    Jobs("jobs", cl::sub(Command), cl::value_desc("n"),
         cl::desc("Run this many compilers at once (default: one per core)"));

static Error checkNamed(const Corpus &Modules) {
  std::vector<std::string> Projects;
  Projects.reserve(Modules.Modules.size());
  for (const CorpusModule &M : Modules.Modules)
    Projects.push_back(M.Project);
  for (const std::string &Name : Validation)
    if (!is_contained(Projects, Name))
      return createStringError("--validation: the corpus has no project " +
                               quote(Name) + suggest(Name, Projects));
  return Error::success();
}

static std::vector<std::string> drawValidation(ArrayRef<Batch> Batches) {
  absl::btree_set<std::pair<uint64_t, std::string>> Shuffled;
  for (const Batch &B : Batches)
    if (B.spills())
      Shuffled.emplace(xxh3_64bits(std::to_string(Seed) + B.Project),
                       B.Project);
  std::vector<std::string> Drawn;
  for (const auto &Entry : Shuffled)
    if (Drawn.size() < (Shuffled.size() + 3) / 5)
      Drawn.push_back(Entry.second);
  return Drawn;
}

static void printSet(StringRef Name, ArrayRef<Batch> Batches,
                     function_ref<bool(const Batch &)> Has) {
  size_t Spilling = 0, Others = 0;
  absl::btree_set<std::string> Projects;
  for (const Batch &B : make_filter_range(Batches, Has)) {
    (B.spills() ? Spilling : Others) += B.Samples.size();
    Projects.insert(B.Project);
  }
  if (Projects.empty())
    return;
  outs() << Name << ": " << Spilling << " functions that spill and " << Others
         << " others, from "
         << (Projects.size() > 20
                 ? std::to_string(Projects.size()) + " projects"
                 : join(Projects, ", "))
         << '\n';
}

static void printProgress(const Progress &P) {
  auto Describe = [](const char *Name, const Standing &S) {
    return S.Functions ? absl::StrFormat("  %s %.4f (%.1f%% harmed)", Name,
                                         S.Score, 100 * S.Worse)
                       : "";
  };
  outs() << (P.Round ? absl::StrFormat("round %2d", *P.Round) : "choice  ")
         << Describe("training", P.Training)
         << Describe("validation", P.Validation);
  if (P.Left >= absl::Seconds(1))
    outs() << "  about " << describeTime(P.Left) << " left";
  outs() << '\n';
  outs().flush();
}

static std::string drawCurve(ArrayRef<Progress> Points) {
  std::vector<std::string> Labels;
  std::vector<Line> Lines = {{"training", {}}, {"validation", {}}};
  for (const Progress &P : Points) {
    Labels.push_back(P.Round ? std::to_string(*P.Round) : "choice");
    Lines[0].Ratios.push_back(P.Training.Score);
    Lines[1].Ratios.push_back(P.Validation.Score);
  }
  if (!Points.front().Validation.Functions)
    Lines.pop_back();
  return plotLines("Final score over LLVM's heuristic, for functions that "
                   "spill (lower is better)",
                   "round", Labels, Lines);
}

static Error checkOptions(const CompileJob &Llc, StringRef Curve,
                          StringRef History) {
  if (!Llc.Options.empty() || !Llc.Tools.Plugins.empty())
    return createStringError("each module is compiled by its command in the "
                             "corpus, so train takes no flags or plugins");
  if (Probes == 0 || Probes > 255)
    return createStringError("--probes takes a number from 1 to 255");
  bool ByCounts = isManifest(Folder);
  if (ByCounts == BaseFile.empty())
    return createStringError(ByCounts ? "with a manifest, --from must name a "
                                        "model that was trained on a corpus"
                                      : "--from needs a manifest");
  for (const cl::Option *Flag : std::initializer_list<const cl::Option *>{
           &CurveFile, &SetFile, &Seed, &Rounds, &Probes})
    if (ByCounts && Flag->getNumOccurrences())
      return createStringError("--" + Flag->ArgStr + " is for a corpus");
  absl::btree_set<std::string> Outputs;
  for (StringRef Path :
       {StringRef(ModelFile), Curve, History, StringRef(SetFile)}) {
    if (Path.empty() && Outputs.size() == 3)
      continue;
    if (!Outputs.insert(makeAbsolute(Path)).second)
      return createStringError("the outputs need a file each");
    if (Error E = checkWritable(Path))
      return E;
    if (sys::fs::equivalent(Path, Folder) ||
        sys::fs::equivalent(Path, BaseFile))
      return fileError(Path, "it is an input");
  }
  return Error::success();
}

static Expected<Status> runTrain(const CompileJob &Llc) {
  auto OrBesideModel = [](const std::string &Given, const char *Suffix) {
    return Given.empty() ? ModelFile + Suffix : Given;
  };
  std::string Curve = OrBesideModel(CurveFile, ".svg");
  std::string History = OrBesideModel(HistoryFile, ".json");
  std::string Work = OrBesideModel(CheckpointFolder, ".checkpoint");
  if (Error E = checkOptions(Llc, Curve, History))
    return E;
  std::unique_ptr<OutputLock> ModelLock, SetLock;
  if (Error E = OutputLock::take(ModelFile).moveInto(ModelLock))
    return E;
  if (Error E = SetFile.empty() ? Error::success()
                                : OutputLock::take(SetFile).moveInto(SetLock))
    return E;
  if (!BaseFile.empty()) {
    if (Error E = trainByCounts(
            {Folder, BaseFile, ModelFile, History, Work, Validation, Jobs},
            Llc))
      return E;
    return Clean;
  }
  Expected<Corpus> Modules = Corpus::open(Folder);
  if (Error E = Modules ? checkNamed(*Modules) : Modules.takeError())
    return E;
  Expected<Checkpoint> Store = Checkpoint::open(Work);
  if (!Store)
    return Store.takeError();
  Workbench Bench{Llc.Tools, *Store, Jobs};
  Expected<std::vector<Batch>> Batches = makeBatches(*Modules, Bench);
  if (!Batches)
    return Batches.takeError();

  TrainingOptions Opts{Seed, Rounds, Probes, Validation};
  if (Opts.Validation.empty())
    Opts.Validation = drawValidation(*Batches);
  auto Validates = [&](const Batch &B) {
    return is_contained(Opts.Validation, B.Project);
  };
  printSet("training", *Batches, std::not_fn(Validates));
  printSet("validation", *Batches, Validates);
  outs().flush();
  if (!Batches->empty() && none_of(*Batches, Validates))
    WithColor::note(errs(), "passport")
        << "no project is left for validation, so the figures flatter the "
           "model\n";

  std::vector<Progress> Points;
  Expected<Trained> Done = train(*Batches, Opts, Bench, [&](const Progress &P) {
    printProgress(P);
    Points.push_back(P);
  });
  if (!Done)
    return Done.takeError();
  std::string Bytes = serialise(Done->Result);
  if (Error E = writeFile(ModelFile, Bytes))
    return E;
  if (Error E = writeFile(History, printHistory(Points, Opts, Bytes)))
    return E;
  if (Error E = writeFile(Curve, drawCurve(Points)))
    return E;
  outs() << "wrote " << quote(ModelFile) << " and " << quote(Curve) << '\n';
  outs().flush();
  if (SetFile.empty())
    return Clean;

  erase_if(*Batches, Validates);
  Expected<Model> Set = trainCandidates(*Batches, Done->Best, Seed, Bench);
  if (Error E = Set ? writeFile(SetFile, serialise(*Set)) : Set.takeError())
    return E;
  outs() << "wrote " << quote(SetFile) << '\n';
  return Clean;
}
