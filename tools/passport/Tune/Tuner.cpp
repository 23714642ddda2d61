#include "Tune/Tuner.h"
#include "Model/ModelWriter.h"
#include "Model/Policies.h"
#include "Process/Checkpoint.h"
#include "Process/Crashes.h"
#include "Process/Parallel.h"
#include "Support/Files.h"
#include "Tuning/Search.h"
#include "Tuning/Trial.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_format.h"
#include "absl/time/clock.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SetOperations.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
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
        Candidates(serialise(takeFirstPolicies(Opts.Candidates, Opts.Count))),
        Journal(Opts.File + ".journal"),
        Prefix(Checkpoint::makeKey({Candidates}) + "-"),
        Set(xxh3_64bits(serialise(Opts.Candidates) + getMethodSalt()) >> 40) {}

  Error resume();
  Error run(ArrayRef<TuningInput> Inputs);
  Expected<TuningResult> finish();

private:
  Expected<std::vector<TrialRecord>> readReports(StringRef Path) const;
  Error forEachInJournal(function_ref<Error(StringRef)> Visit) const;
  size_t findWinner(const TrialRecord &R) const;
  Tuning::Entry judge(const TrialRecord &R) const;
  Expected<std::vector<TrialRecord>> compile(const TuningInput &Input,
                                             std::vector<std::string> Options,
                                             const ScratchFile &Skip) const;
  void addSizes(const TrialRecord &R);
  bool record(ArrayRef<TrialRecord> Reports);
  Error tuneInput(const TuningInput &Input, std::vector<std::string> Options);

  bool isThisLLVM() const {
    return Old.Releases.empty() || Old.Releases.count(LLVM_VERSION_STRING);
  }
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
  ScratchFile KnownFile;
  std::set<Tuning::Identity> Tried;
  Crashes Skipped;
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
      return std::max(R.Scores.size(), R.Bytes.size()) > Labels.size() + 1;
    });
  return Reports;
}

size_t Tuner::findWinner(const TrialRecord &R) const {
  // The heuristic comes before the candidates, and is the first of them too.
  return pickWinner(R, 1 + (Opts.AsSearch ? countSearched(R) : Opts.Count));
}

Tuning::Entry Tuner::judge(const TrialRecord &R) const {
  size_t Winner = findWinner(R);
  auto Round = [&](double Score) {
    (void)absl::SimpleAtod(absl::StrFormat("%.6g", Score * R.Calls.value_or(1)),
                           &Score);
    return Score;
  };
  Tuning::Entry New{Winner ? Labels[Winner - 1] : Tuning::Stock.str(),
                    Opts.Count,
                    Set,
                    Round(R.Scores[0]),
                    Round(R.Scores[R.Bytes.empty() ? Winner : 0]),
                    R.Code};
  // The file's own winner for this very code stays, unless it was tried again
  // or is beaten. Sizes are not stored, so one that won by its size is not
  // beaten.
  auto Found = Old.Functions.find(R.Key);
  if (Found == Old.Functions.end() || !isThisLLVM() || Opts.AsSearch)
    return New;
  const Tuning::Entry &Former = Found->second;
  size_t Tried = std::max(R.Scores.size(), R.Bytes.size()) - 1;
  if (Former.isStock() || !Tried ||
      is_contained(ArrayRef(Labels).take_front(Tried), Former.Policy) ||
      (R.Bytes.empty() ? New.getRatio() <= Former.getRatio()
                       : Former.getGain() > 0))
    return New;
  New.Policy = Former.Policy;
  New.Levers = Former.Levers;
  New.After = Round(R.Scores[0] * Former.getRatio());
  return New;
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
  if (any_of(make_second_range(Old.Functions),
             std::mem_fn(&Tuning::Entry::IsCounted)))
    return fileError(Opts.File,
                     "it was tuned by running, which tuning by the "
                     "score would undo; give --run too, or name another file");
  Tuning Offered;
  for (unsigned I : seq(Opts.Count))
    if (Error E = Offered.addPolicy(Opts.Candidates, I)
                      .moveInto(Labels.emplace_back()))
      return E;
  if (Error E = fileError(Opts.File, sys::fs::create_directory(Journal)))
    return E;

  Old.Policies.merge(Offered.Policies);
  Known.Policies = Result.Written.Policies = Old.Policies;
  for (const auto &[Function, Entry] : Old.Functions)
    if (isThisLLVM() && Entry.Set == Set && Entry.Candidates >= Opts.Count)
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

/// Tries the candidates on the functions that the file \p Skip does not have.
Expected<std::vector<TrialRecord>>
Tuner::compile(const TuningInput &Input, std::vector<std::string> Options,
               const ScratchFile &Skip) const {
  SmallString<64> Name;
  sys::fs::createUniquePath("%%%%%%%%%%%%.jsonl", Name, /*MakeAbsolute=*/false);
  std::string Path = makeAbsolute(Journal + "/" + Prefix + Name.c_str());
  append_values(Options, "-passport-trials=" + Path,
                "-passport-tuning=" + makeAbsolute(Skip.getPath()));
  if (Error E = Input.Compile(Options))
    return E;
  return readReports(Path);
}

void Tuner::addSizes(const TrialRecord &R) {
  if (R.Bytes.front() == UnknownSize) {
    ++Result.Unsized;
    return;
  }
  Result.StockBytes += R.Bytes.front();
  Result.TunedBytes += R.Bytes[findWinner(R)];
}

/// False if time ran out before some of them were tried.
bool Tuner::record(ArrayRef<TrialRecord> Reports) {
  std::scoped_lock Guard(Lock);
  bool IsComplete = true;
  for (const TrialRecord &R : Reports) {
    Result.Written.Targets.insert(R.Target);
    if (!R.Scores.empty()) {
      Result.Written.add(R.Key, judge(R));
      if (Tried.insert(Tuning::identify(R.Key, judge(R))).second &&
          !R.Bytes.empty())
        addSizes(R);
    } else if (auto Entry = Known.Functions.find(R.Key);
               Entry != Known.Functions.end()) {
      // This is how an entry of format 1 gets its shape.
      Tuning::Entry Shaped = Entry->second;
      Shaped.Code = R.Code;
      Result.Written.add(R.Key, Shaped);
    } else if (!Result.Written.Functions.count(R.Key)) {
      IsComplete = Result.IsComplete = false;
    }
  }
  return IsComplete;
}

Error Tuner::tuneInput(const TuningInput &Input,
                       std::vector<std::string> Options) {
  Expected<std::vector<TrialRecord>> Reports =
      compile(Input, Options, KnownFile);
  if (!Reports)
    return Reports.takeError();
  bool IsComplete = record(*Reports);

  // A policy that wins for llc's code may lose for clang's, so each gets its
  // own. Most functions are the same in both, and are not tried again.
  if (Input.MayBePIC && any_of(*Reports, std::mem_fn(&TrialRecord::LacksPIC))) {
    Tuning Done;
    for (const TrialRecord &R : *Reports) {
      Done.add(R.Key, {Tuning::Stock.str()});
      for (auto Namesake = Known.Functions.lower_bound({R.Key.first, 0});
           Namesake != Known.Functions.end() &&
           Namesake->first.first == R.Key.first;
           ++Namesake)
        Done.add(Namesake->first, {Tuning::Stock.str()});
    }
    ScratchFile Skip;
    Skip.write(Done.print());
    Options.emplace_back("-relocation-model=pic");
    if (Error E = compile(Input, Options, Skip).moveInto(*Reports))
      return E;
    IsComplete &= record(*Reports);
    std::scoped_lock Guard(Lock);
    Result.TunedTwice = true;
  }
  return IsComplete ? writeFile(getMark(Input), "") : Error::success();
}

Error Tuner::run(ArrayRef<TuningInput> Inputs) {
  ScratchFile ModelFile;
  ModelFile.write(Candidates);
  KnownFile.write(Known.print());
  // Cores that have no input of their own try candidates side by side.
  size_t Jobs = hardware_concurrency(Opts.Jobs).compute_thread_count();
  std::vector<std::string> Options = {
      "-regalloc-enable-advisor=release",
      "-regalloc-model=" + makeAbsolute(ModelFile.getPath()),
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
  Error Failure =
      runInParallel("tuning", Order.size(), Opts.Jobs, [&](size_t I) -> Error {
        if (absl::Now() < Opts.Deadline)
          return Skipped.skip(tuneInput(Order[I], Options));
        std::scoped_lock Guard(Lock);
        Result.IsComplete = false;
        return Error::success();
      });
  return Failure ? std::move(Failure) : Skipped.report(Inputs.size());
}

Expected<TuningResult> Tuner::finish() {
  auto &Written = Result.Written.Functions;
  Result.Reached = Written.size();
  if (Opts.Shard && Opts.Shard->second > 1)
    Result.Written.Shards = {
        {Result.IsComplete ? Opts.Shard->first : 0, Opts.Shard->second}};
  if (!Written.empty())
    Result.Written.Releases = {LLVM_VERSION_STRING};
  // A file that is not this shard's own has the other shards' functions too.
  bool IsPart = Opts.IsPartial ||
                (!Result.Written.Shards.empty() && Old.Shards.size() != 1);
  if (!Result.IsComplete || IsPart || Skipped.any() || Written.empty()) {
    for (const Tuning *Earlier : {&Known, &Old})
      Written.insert(Earlier->Functions.begin(), Earlier->Functions.end());
    set_union(Result.Written.Releases, Old.Releases);
    set_union(Result.Written.Targets, Old.Targets);
  }
  Result.Tried = Tried.size();
  auto Distinct = Result.Written.listDistinct();
  std::set<Tuning::Identity> Dropped;
  for (const auto &[Function, Entry] : Old.Functions)
    if (auto Who = Tuning::identify(Function, Entry);
        !Written.count(Function) && !Distinct.count(Who))
      Dropped.insert(Who);
  Result.Dropped = Dropped.size();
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
