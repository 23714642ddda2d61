// Has llc score a model's policies on a batch.

#include "Model/ModelWriter.h"
#include "Process/Process.h"
#include "Support/Diagnostics.h"
#include "Train/Batches.h"
#include "llvm/ADT/StringMap.h"

using namespace llvm;
using namespace passport;

static Expected<json::Value> compile(const Batch &B, StringRef ModelBytes,
                                     const Workbench &Bench) {
  ScratchFile ModelFile, Trials;
  ModelFile.write(ModelBytes);
  std::vector<std::string> Command = {Bench.Tools + "/llc",
                                      "-load-pass-plugin=" + Bench.Plugin};
  append_range(Command, B.LlcFlags);
  append_values(Command, "-regalloc-enable-advisor=release",
                "-regalloc-model=" + ModelFile.getPath(),
                "-passport-trials=" + Trials.getPath(), "-disable-verify",
                "-filetype=null", Bench.Store.getPath(B.Key, ".bc"));
  Expected<Output> Result = execute(Command);
  if (!Result)
    return Result.takeError();
  if (Result->Status)
    return createStringError("llc failed on functions of " + quote(B.Module) +
                             ": " + Result->getHeadline());

  Expected<std::vector<TrialRecord>> Records =
      readTrialRecords(Trials.getPath());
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
