#include "Train/Batches.h"
#include "Corpus/Clang.h"
#include "Judge/ScoreJudge.h"
#include "Model/Inputs.h"
#include "Model/ModelFiles.h"
#include "Process/Parallel.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "Toolchain/CompileJob.h"
#include "absl/container/btree_set.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/xxhash.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;
using namespace passport;

/// Enough to pay for starting llc, and few enough to share among the cores.
constexpr size_t BatchSize = 32;
/// A larger function would cost as much as a whole batch, and count as one.
constexpr int64_t MaxFunctionSize = 5000;

namespace {

/// What one compilation of a whole module tells. The checkpoint also has the
/// IR that its code generator was given.
struct Survey {
  std::string Key;
  std::vector<std::string> LlcFlags;
  std::vector<Sample> Samples;

  // NOLINTNEXTLINE(llvm-prefer-static-over-anonymous-namespace): a friend.
  friend bool fromJSON(const json::Value &Value, Survey &S, json::Path Path) {
    json::ObjectMapper O(Value, Path);
    return O && O.map("flags", S.LlcFlags) && O.map("functions", S.Samples) &&
           all_of(S.Samples, [](Sample &Each) {
             bool HasAll = Each.Features.size() >= LearnedFunctionFeatures;
             Each.Features.resize(LearnedFunctionFeatures);
             return HasAll && !Each.Sizes.empty();
           });
  }
};

} // namespace

static Expected<json::Value> compile(const CorpusModule &M, StringRef Key,
                                     const Workbench &Bench) {
  std::string Saved = Bench.Store.getPath(Key, ".partial");
  scope_exit Remove([&] { (void)sys::fs::remove_directories(Saved); });
  Expected<std::vector<TrialRecord>> Functions = ScoreJudge().measure(
      M.getJob({Bench.Tools}).with("-passport-save=" + Saved));
  if (!Functions)
    return Functions.takeError();

  json::Array Flags;
  std::error_code EC;
  for (sys::fs::directory_iterator File(Saved, EC), End; !EC && File != End;
       File.increment(EC)) {
    StringRef Path = File->path();
    if (Path.ends_with(".before.bc")) {
      if (Error E = fileError(
              Path, sys::fs::rename(Path, Bench.Store.getPath(Key, ".bc"))))
        return E;
    } else if (Path.ends_with(".flags")) {
      Expected<std::string> Text = readFile(Path);
      if (!Text)
        return Text.takeError();
      for (StringRef Flag : split(StringRef(*Text).trim(), '\n'))
        Flags.emplace_back(Flag.str());
    }
  }
  if (Flags.empty())
    return fileError(M.Bitcode, "its command generates no code");
  std::vector<std::string> Command = dropAdvice(M.Command);
  for (auto [Flag, Value] : zip(Command, drop_begin(Command)))
    if (Flag == "-mllvm")
      Flags.emplace_back(Value);
  return json::Object{{"flags", std::move(Flags)}, {"functions", *Functions}};
}

static Expected<Survey> survey(const CorpusModule &M, const Workbench &Bench) {
  std::vector<std::string> Sources = {M.Name, join(M.Command, "\n")};
  for (const std::string &Path : {M.Bitcode, M.ThinLTOIndex})
    if (Error E = Path.empty()
                      ? Error::success()
                      : readFile(Path).moveInto(Sources.emplace_back()))
      return E;
  std::string Key = Checkpoint::makeKey(Sources);
  // Trials stay good when a later release has more features.
  Expected<Survey> S = Bench.Store.get<Survey>(
      Checkpoint::makeKey({Key, join(ArrayRef(getFunctionFeatureNames())
                                         .take_front(LearnedFunctionFeatures),
                                     ",")}),
      [&] { return compile(M, Key, Bench); });
  if (S)
    S->Key = Key;
  return S;
}

static std::string getIdentity(const Sample &S) {
  return utohexstr(S.Key.second) + S.Function;
}

static void keepDecisions(MutableArrayRef<Survey> Surveys) {
  absl::btree_set<std::string> Seen;
  uint64_t Spilling = 0, Others = 0;
  for (Survey &S : Surveys)
    erase_if(S.Samples, [&](const Sample &Each) {
      // Functions are cut out by name, so it must have survived JSON.
      if (Each.Function.empty() ||
          StringRef(Each.Function).contains("\uFFFD") ||
          Each.Sizes.front() > MaxFunctionSize ||
          Each.Spills + Each.Saves == 0 ||
          !Seen.insert(getIdentity(Each)).second)
        return true;
      ++(Each.Spills ? Spilling : Others);
      return false;
    });
  for (Survey &S : Surveys)
    erase_if(S.Samples, [&](const Sample &Each) {
      return !Each.Spills &&
             xxh3_64bits(getIdentity(Each)) % Others >= Spilling;
    });
}

static std::string findArchitecture(ArrayRef<std::string> LlcFlags) {
  for (StringRef Flag : LlcFlags)
    if (Flag.consume_front("-mtriple="))
      return Triple::getArchTypeName(Triple(Flag).getArch()).str();
  return "any";
}

static Expected<std::vector<Batch>> cut(const CorpusModule &M, const Survey &S,
                                        const Checkpoint &Store) {
  std::vector<Batch> Batches;
  for (bool Spills : {true, false}) {
    size_t Count = 0;
    for (const Sample &Each : S.Samples) {
      if ((Each.Spills != 0) != Spills)
        continue;
      if (Count++ % BatchSize == 0)
        Batches.push_back({"",
                           M.Name,
                           M.Project,
                           findArchitecture(S.LlcFlags),
                           S.LlcFlags,
                           {}});
      Batches.back().Samples.push_back(Each);
    }
  }
  std::vector<Extract> Missing;
  for (Batch &B : Batches) {
    std::vector<std::string> Names;
    Names.reserve(B.Samples.size());
    for (const Sample &Each : B.Samples)
      Names.push_back(Each.Function);
    B.Key = Checkpoint::makeKey({S.Key, Checkpoint::makeKey(Names)});
    if (std::string Path = Store.getPath(B.Key, ".bc"); !sys::fs::exists(Path))
      Missing.push_back({Path, std::move(Names)});
  }
  if (Error E = extractFunctions(Store.getPath(S.Key, ".bc"), Missing))
    return E;
  return Batches;
}

Expected<std::vector<Batch>> passport::makeBatches(const Corpus &Modules,
                                                   const Workbench &Bench) {
  ArrayRef<CorpusModule> All = Modules.Modules;
  std::vector<Survey> Surveys(All.size());
  Crashes Skipped;
  if (Error E =
          runInParallel("surveying", All.size(), Bench.Jobs, [&](size_t I) {
            return Skipped.skip(survey(All[I], Bench).moveInto(Surveys[I]));
          }))
    return E;
  if (Error E = Skipped.report(All.size()))
    return E;
  keepDecisions(Surveys);

  std::vector<std::vector<Batch>> Cut(All.size());
  if (Error E = runInParallel("cutting", All.size(), Bench.Jobs, [&](size_t I) {
        return cut(All[I], Surveys[I], Bench.Store).moveInto(Cut[I]);
      }))
    return E;
  std::vector<Batch> Batches;
  for (std::vector<Batch> &Some : Cut)
    move(Some, std::back_inserter(Batches));
  return Batches;
}

static Expected<json::Value> compile(const Batch &B, StringRef ModelBytes,
                                     const Workbench &Bench) {
  CompileJob Job{Bench.Tools,
                 {"-disable-verify"},
                 /*IsClang=*/false,
                 B.LlcFlags,
                 Bench.Store.getPath(B.Key, ".bc")};
  Job.Label = "llc failed on functions of " + quote(B.Module);
  Expected<std::vector<TrialRecord>> Records =
      ScoreJudge{ModelBytes}.measure(Job);
  if (!Records)
    return Records.takeError();
  StringMap<TrialRecord> ByName;
  // The checkpoint has thousands of these, and needs only their figures.
  for (TrialRecord &Record : *Records) {
    Record.Key = {};
    Record.Features.clear();
    ByName[Record.Function] = Record;
  }
  json::Array InOrder;
  for (const Sample &Each : B.Samples) {
    if (!ByName.contains(Each.Function))
      return createStringError("llc did not allocate " + quote(Each.Function) +
                               " of " + quote(B.Module) + " as clang did");
    InOrder.emplace_back(ByName[Each.Function]);
  }
  return InOrder;
}

Expected<Results> passport::evaluatePolicies(const Batch &B,
                                             const Model &Policies,
                                             const Workbench &Bench) {
  std::string Bytes = serialise(Policies);
  std::string Key = Checkpoint::makeKey({B.Key, Bytes});
  Expected<std::vector<TrialRecord>> Trials =
      Bench.Store.get<std::vector<TrialRecord>>(
          Key, [&] { return compile(B, Bytes, Bench); });
  if (!Trials)
    return Trials.takeError();

  size_t Count = Policies.countPolicies() + 1;
  if (Trials->size() != B.Samples.size())
    return Bench.Store.damaged(Key);
  Results All;
  for (const TrialRecord &T : *Trials) {
    if (T.Scores.size() != Count)
      return Bench.Store.damaged(Key);
    auto Over = [](double New, double Old) { return Old > 0 ? New / Old : 1; };
    std::vector<Ratios> &Row = All.emplace_back();
    for (size_t I = 1; I != Count; ++I)
      Row.push_back({Over(T.Scores[I], T.Scores[0]),
                     Over(double(T.Sizes[I]), double(T.Sizes[0])),
                     Over(T.Executed[I], T.Executed[0])});
  }
  return All;
}
