#include "Properties.h"
#include "Corpus/Corpus.h"
#include "Corpus/CorpusWriter.h"
#include "Model/ModelFiles.h"
#include "Model/TFLite/Policy.h"
#include "Run/Manifest.h"
#include "Support/Files.h"
#include "passport/Tuning.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include <cmath>

using namespace llvm;
using namespace passport;

static void require(bool Holds, const Twine &What) {
  if (!Holds)
    reportFatalInternalError("it is not true that " + What);
}

template <typename T> static bool isAccepted(Expected<T> &Result) {
  if (Result)
    return true;
  std::string Message = toString(Result.takeError());
  require(
      !Message.empty() &&
          none_of(Message, [](char C) { return isASCII(C) && !isPrint(C); }),
      "this is one line of text: " + Message);
  return false;
}

static void checkFactors(const Model &M) {
  for (const std::optional<Network> &Net : {M.Eviction, M.Priority, M.Choice}) {
    if (!Net)
      continue;
    std::vector<float> Values(Net->Inputs.size(), 3);
    unsigned Best = Net->findGreatest(Values);
    require(Best < M.countPolicies(), "the choice is a policy");
    float Factor = Net->getFactor(Values, Best);
    require(Factor >= 1.0F / 16 && Factor <= 16, "a factor is bounded");
  }
}

static bool tryModel(StringRef Bytes, const std::string &) {
  Expected<Model> M = Model::parse(Bytes);
  if (!isAccepted(M))
    return false;
  checkFactors(*M);
  if (M->Is == Model::Kind::Residual) {
    std::string Written = serialise(*M);
    Expected<Model> Again = Model::parse(Written);
    require(isAccepted(Again) && serialise(*Again) == Written,
            "a model reads back");
  }
  return true;
}

static bool tryGraph(StringRef Bytes, const std::string &) {
  Expected<tflite::Graph> G = tflite::Graph::parse(Bytes);
  if (!isAccepted(G))
    return false;
  tflite::Memory M = G->Initial;
  auto IsInside = [&](const tflite::Graph::Port &P) {
    return P.Is.Start + P.Is.Size <=
           (P.Is.isFloat() ? M.Floats.size() : M.Ints.size());
  };
  require(all_of(G->Inputs, IsInside) && all_of(G->Outputs, IsInside),
          "each input and output has a place");
  for (auto [Float, Int] :
       {std::pair<float, int64_t>(0.5, 1), {NAN, INT64_MIN}}) {
    for (const tflite::Graph::Port &P : G->Inputs)
      P.Is.isFloat() ? fill(M.get<float>(P.Is), Float)
                     : fill(M.get<int64_t>(P.Is), Int);
    for (const tflite::Step &Each : G->Steps)
      Each(M);
  }
  return true;
}

/// The list of outputs comes before a form feed, and the graph after it.
static bool tryPolicy(StringRef Bytes, const std::string &) {
  auto [Spec, Graph] = Bytes.split('\f');
  // The copy is aligned.
  Expected<tflite::Policy> P =
      tflite::Policy::parse(Graph.str(), Spec, TensorFormat::forPriority());
  if (!isAccepted(P))
    return false;
  tflite::Evaluator Machine(*P, 0);
  int64_t Input = 1;
  consumeError(Machine.run([&](size_t) { return &Input; }));
  (void)Machine.getDecision<float>();
  size_t Listed = 0;
  for (const TensorSpec &Extra : P->ExtraSpecs)
    Listed += Extra.getTotalTensorBufferSize();
  require(Machine.getExtras().size() == Listed,
          "the extra outputs are as long as a log's header says");
  return true;
}

static bool tryTuning(StringRef Bytes, const std::string &) {
  Expected<Tuning> T = Tuning::parse(Bytes);
  if (!isAccepted(T))
    return false;
  for (const auto &Policy : T->Policies)
    checkFactors(Policy.second);
  std::string Written = T->print();
  Expected<Tuning> Again = Tuning::parse(Written);
  require(isAccepted(Again) && Again->print() == Written,
          "a tuning file reads back");
  return true;
}

static std::string put(const std::string &Folder, StringRef Name,
                       StringRef Bytes) {
  std::string Path = Folder + "/" + Name.str();
  cantFail(writeFile(Path, Bytes));
  return Path;
}

/// The description comes before a form feed, and a module's command after it.
static bool tryCorpus(StringRef Bytes, const std::string &Folder) {
  auto [Description, Command] = Bytes.split('\f');
  put(Folder, "corpus_description.json", Description);
  put(Folder, "a.cmd", Command);
  for (StringRef Name : {"a.bc", "a.thinlto.bc"})
    if (!sys::fs::exists(Folder + "/" + Name))
      put(Folder, Name, "");
  Expected<Corpus> Read = Corpus::read(Folder);
  if (!isAccepted(Read))
    return false;
  for (const CorpusModule &M : Read->Modules) {
    require(StringRef(M.Bitcode).starts_with(Folder + "/"),
            "a module is inside its corpus");
    require(M.getJob({}).writing("obj", "out").getCommand().back() == "out",
            "the output is last");
  }
  return true;
}

static bool tryCommands(StringRef Bytes, const std::string &Folder) {
  Expected<std::vector<ModuleSource>> Sources =
      readCompileCommands(put(Folder, "compile_commands.json", Bytes), Clang(),
                          {}, [](const Twine &) {});
  if (!isAccepted(Sources))
    return false;
  require(!Sources->empty(), "a build has a module");
  for (const ModuleSource &Source : *Sources)
    require(StringRef(Source.Origin).starts_with('/'), "a source is absolute");
  return true;
}

static bool tryManifest(StringRef Bytes, const std::string &Folder) {
  if (!sys::fs::exists(Folder + "/a.c"))
    put(Folder, "a.c", "");
  Expected<std::vector<Workload>> All =
      readManifest(put(Folder, "workloads.json", Bytes));
  if (!isAccepted(All))
    return false;
  for (const Workload &W : *All)
    require(!is_contained(W.Name, '/') && !W.Sources.empty(),
            "a workload has a file's name, and sources");
  return true;
}

ArrayRef<test::Parser> test::getParsers() {
  static constexpr Parser All[] = {
      {"model", tryModel},      {"tflite", tryGraph},
      {"policy", tryPolicy},    {"tuning", tryTuning},
      {"corpus", tryCorpus},    {"commands", tryCommands},
      {"manifest", tryManifest}};
  return All;
}
