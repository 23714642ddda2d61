#include "Tune/Tuner.h"
#include "Model/ModelWriter.h"
#include "Process/Parallel.h"
#include "Process/Process.h"
#include "Support/Files.h"
#include "Train/Candidates.h"
#include "Train/Checkpoint.h"
#include "Tuning/TrialRecord.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_format.h"
#include "absl/time/clock.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Threading.h"
#include "llvm/Support/xxhash.h"
#include <mutex>

using namespace llvm;
using namespace passport;

namespace {

class Tuner {
public:
  explicit Tuner(const TuningOptions &Opts)
      : Opts(Opts),
        Candidates(serialise(takePolicies(Opts.Candidates, Opts.Count))),
        Journal(Opts.File + ".journal"),
        Prefix(Checkpoint::makeKey({Candidates}) + "-"),
        Set(xxh3_64bits(serialise(Opts.Candidates) + getMethodSalt()) >> 40) {}

  Error resume();
  Error run(ArrayRef<TuningInput> Inputs);
  Expected<TuningResult> finish();

private:
  Expected<std::vector<TrialRecord>> readReports(StringRef Path) const;
  Error forEachInJournal(function_ref<Error(StringRef)> Visit) const;
  Tuning::Entry judge(const TrialRecord &R) const;
  Error compile(const TuningInput &Input, std::vector<std::string> Options);

  /// It exists once the input has been tuned to the end.
  std::string getMark(const TuningInput &Input) const {
    return Journal + "/" + Prefix + Checkpoint::makeKey({Input.Name}) + ".done";
  }

  const TuningOptions &Opts;
  /// Reports count only under the candidates that their names start with.
  const std::string Candidates, Journal, Prefix;
  const unsigned Set;
  std::vector<std::string> Labels;
  /// The file as it was, and all that needs no more tuning.
  Tuning Old, Known;
  std::mutex Lock;
  TuningResult Result;
};

} // namespace

Expected<Tuning> passport::readTuning(StringRef Path) {
  Expected<Tuning> T = Tuning::load(Path);
  if (!T)
    return fileError(Path, T.takeError());
  return T;
}

Expected<std::vector<TrialRecord>> Tuner::readReports(StringRef Path) const {
  Expected<std::vector<TrialRecord>> Reports = readTrialRecords(Path);
  if (Reports)
    erase_if(*Reports, [&](const TrialRecord &R) {
      return R.Scores.size() > Labels.size() + 1;
    });
  return Reports;
}

/// The score gives no weight to most instructions, so a candidate could lower
/// it with many more of them. Each counts this much in choosing the winner.
constexpr double InstructionWeight = 1;

Tuning::Entry Tuner::judge(const TrialRecord &R) const {
  auto Cost = [&](size_t I) {
    return R.Scores[I] + (InstructionWeight * R.Executed[I]);
  };
  // Frequencies are rounded, so the same code may seem a little better.
  constexpr double Margin = 1 - 1e-6;
  size_t Winner = 0;
  for (size_t I = 1; I < R.Scores.size(); ++I)
    if (R.Scores[I] < R.Scores[0] * Margin && Cost(I) < Cost(Winner) * Margin)
      Winner = I;
  auto Round = [&](double Score) {
    (void)absl::SimpleAtod(absl::StrFormat("%.6g", Score * R.Calls.value_or(1)),
                           &Score);
    return Score;
  };
  return {Winner ? Labels[Winner - 1] : Tuning::Stock.str(), Opts.Count, Set,
          Round(R.Scores[0]), Round(R.Scores[Winner])};
}

Error Tuner::forEachInJournal(function_ref<Error(StringRef)> Visit) const {
  std::error_code EC;
  for (sys::fs::directory_iterator File(Journal, EC), End; !EC && File != End;
       File.increment(EC))
    if (is_contained({".jsonl", ".done"}, sys::path::extension(File->path())))
      if (Error E = Visit(File->path()))
        return E;
  return fileError(Journal, EC);
}

Error Tuner::resume() {
  if (sys::fs::exists(Opts.File))
    if (Error E = readTuning(Opts.File).moveInto(Old))
      return E;
  for (unsigned I : seq(Opts.Count))
    if (Error E =
            Old.addPolicy(Opts.Candidates, I).moveInto(Labels.emplace_back()))
      return E;
  if (Error E = fileError(Opts.File, sys::fs::create_directory(Journal)))
    return E;

  Known.Policies = Result.Written.Policies = Old.Policies;
  for (const auto &[Function, Entry] : Old.Functions)
    if (Entry.Set == Set && Entry.Candidates >= Opts.Count)
      Known.add(Function, Entry);
  return forEachInJournal([&](StringRef Path) -> Error {
    if (!sys::path::filename(Path).starts_with(Prefix))
      return Error::success();
    Expected<std::vector<TrialRecord>> Reports = readReports(Path);
    if (!Reports)
      return Reports.takeError();
    for (const TrialRecord &R : *Reports)
      if (!R.Scores.empty())
        Known.add(R.Key, judge(R));
    return Error::success();
  });
}

Error Tuner::compile(const TuningInput &Input,
                     std::vector<std::string> Options) {
  SmallString<64> Name;
  sys::fs::createUniquePath("%%%%%%%%%%%%.jsonl", Name, /*MakeAbsolute=*/false);
  std::string Path = makeAbsolute(Journal + "/" + Prefix + Name.c_str());
  Options.push_back("-passport-trials=" + Path);
  if (Error E = Input.Compile(Options))
    return E;
  Expected<std::vector<TrialRecord>> Reports = readReports(Path);
  if (!Reports)
    return Reports.takeError();

  std::scoped_lock Guard(Lock);
  bool IsComplete = true;
  for (const TrialRecord &R : *Reports) {
    if (!R.Scores.empty()) {
      Result.Tried += !Result.Written.Functions.count(R.Key);
      Result.Written.add(R.Key, judge(R));
    } else if (auto Entry = Known.Functions.find(R.Key);
               Entry != Known.Functions.end()) {
      Result.Written.add(R.Key, Entry->second);
    } else {
      IsComplete = Result.IsComplete = false;
    }
  }
  return IsComplete ? writeFile(getMark(Input), "") : Error::success();
}

Error Tuner::run(ArrayRef<TuningInput> Inputs) {
  ScratchFile ModelFile, KnownFile;
  ModelFile.write(Candidates);
  KnownFile.write(Known.print());
  // Cores that have no input of their own try candidates side by side.
  size_t Jobs = hardware_concurrency(Opts.Jobs).compute_thread_count();
  std::vector<std::string> Options = {
      "-regalloc-enable-advisor=release",
      "-regalloc-model=" + ModelFile.getPath(),
      "-passport-tuning=" + KnownFile.getPath(),
      "-passport-trials-jobs=" +
          std::to_string(divideCeil(Jobs, std::max<size_t>(Inputs.size(), 1)))};
  if (Opts.Deadline != absl::InfiniteFuture())
    Options.push_back(
        "-passport-trials-until=" +
        std::to_string(absl::ToTimeT(Opts.Deadline + absl::Milliseconds(999))));

  // So that a run which is short of time gets further than the last.
  std::vector<TuningInput> Order;
  for (bool IsDone : {false, true})
    copy_if(Inputs, std::back_inserter(Order), [&](const TuningInput &Input) {
      return sys::fs::exists(getMark(Input)) == IsDone;
    });
  return runInParallel("tuning", Order.size(), Opts.Jobs,
                       [&](size_t I) -> Error {
                         if (absl::Now() < Opts.Deadline)
                           return compile(Order[I], Options);
                         std::scoped_lock Guard(Lock);
                         Result.IsComplete = false;
                         return Error::success();
                       });
}

Expected<TuningResult> Tuner::finish() {
  auto &Written = Result.Written.Functions;
  Result.Reached = Written.size();
  if (!Result.IsComplete || Opts.IsPartial || Written.empty())
    for (const Tuning *Earlier : {&Known, &Old})
      Written.insert(Earlier->Functions.begin(), Earlier->Functions.end());
  for (const auto &Entry : Old.Functions)
    Result.Dropped += !Written.count(Entry.first);
  if (Error E = writeFile(Opts.File, Result.Written.print()))
    return E;
  if (Result.IsComplete) {
    consumeError(forEachInJournal([](StringRef Path) {
      return errorCodeToError(sys::fs::remove(Path));
    }));
    (void)sys::fs::remove(Journal);
  }
  return std::move(Result);
}

Expected<TuningResult> passport::tune(ArrayRef<TuningInput> Inputs,
                                      const TuningOptions &Opts) {
  Tuner T(Opts);
  if (Error E = T.resume())
    return E;
  if (Error E = T.run(Inputs)) {
    // This removes only a journal that holds nothing.
    (void)sys::fs::remove(Opts.File + ".journal");
    return E;
  }
  return T.finish();
}
