#include "Tune/RunTuning.h"
#include "Commands.h"
#include "Process/Parallel.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "Tune/BuiltProgram.h"
#include "Tune/Tuner.h"
#include "Tuning/Identity.h"
#include "absl/time/clock.h"
#include "llvm/ADT/SetOperations.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace passport;
using namespace passport::tool;

using Programs = std::vector<std::unique_ptr<Program>>;

static Expected<Programs> findPrograms(const RunTuningRequest &Request,
                                       const Llc &Compiler) {
  Programs All;
  if (!Request.Build.empty()) {
    All.push_back(makeBuiltProgram(Request.Build, Request.Run, Compiler));
  } else if (!Request.Run.empty()) {
    if (Error E = makeProgram(Request.Paths, Request.LinkFlags, Request.Run,
                              Compiler, Request.Jobs)
                      .moveInto(All.emplace_back()))
      return E;
  } else {
    Expected<std::vector<Workload>> Listed =
        readManifests(Request.Paths, Request.Workloads);
    if (!Listed)
      return Listed.takeError();
    for (const Workload &W : *Listed)
      All.push_back(makeProgram(W, W.ProfileArguments.value_or(W.Arguments),
                                Request.Profiled, Compiler,
                                Listed->size() == 1 ? Request.Jobs : 1));
  }
  return All;
}

namespace {
struct Tuned {
  /// Its name and a colon, if it has one.
  std::string Prefix;
  std::optional<RunTuning> Result;
};
} // namespace

static Error tuneOne(std::unique_ptr<Program> Subject, RunTuningOptions Opts,
                     const Checkpoint &Store, Notes &Departures, Tuned &Into) {
  Opts.Report = [&](const Twine &Line) {
    // In one piece, as other threads report too.
    errs() << (Into.Prefix + Line + "\n").str();
  };
  Opts.Note = [&](const Twine &Text) { Departures(Into.Prefix + Text); };
  Expected<Testbed> Bed =
      Testbed::open(std::move(Subject), Opts.Policies, Store);
  if (Error E = Bed ? tuneByRunning(*Bed, Opts).moveInto(Into.Result)
                    : Bed.takeError())
    return createStringError(Into.Prefix + toString(std::move(E)));
  return Error::success();
}

static Tuning combine(ArrayRef<Tuned> All, Tuning Old) {
  Tuning New;
  for (const Tuned &Each : All) {
    if (!Each.Result)
      continue;
    New.merge(Each.Result->File);
    for (const Tuning::Key &Key : Each.Result->Superseded)
      Old.Functions.erase(Key);
  }
  // What was not tried must not hide an old entry that is only alike.
  std::set<StringRef> Held;
  for (const auto &[Key, Entry] : Old.Functions)
    if (!Entry.isStock())
      Held.insert(getStem(Key.first));
  for (auto &[Key, Entry] : make_early_inc_range(New.Functions))
    if (!Entry.wasTried() && Held.count(getStem(Key.first)))
      New.Functions.erase(Tuning::Key(Key));

  for (auto &[Key, Entry] : make_early_inc_range(Old.Functions))
    if (!Entry.wasTried())
      Old.Functions.erase(Tuning::Key(Key));
  if (!Old.Functions.empty())
    New.merge(Old);
  return New;
}

static std::string getOldFileKey() { return Checkpoint::makeKey({"file"}); }

/// The user's build may clean the file away, and the run then be killed. So the
/// checkpoint has a copy.
static Expected<Tuning> readOld(StringRef File, const Checkpoint &Store) {
  std::string Key = getOldFileKey();
  bool Exists = sys::fs::exists(File);
  if (Exists)
    Store.forget(Key);
  Expected<std::string> Text =
      Store.get<std::string>(Key, [&]() -> Expected<json::Value> {
        Expected<Tuning> Old = Exists ? readTuning(File) : Tuning();
        if (!Old)
          return Old.takeError();
        return Old->print();
      });
  if (!Text)
    return Text.takeError();
  return Tuning::parse(*Text);
}

static Error writeTuning(StringRef File, const Tuning &Whole) {
  (void)sys::fs::create_directories(sys::path::parent_path(File));
  return writeFile(File, Whole.print());
}

static Expected<Status> report(ArrayRef<Tuned> All, StringRef File) {
  Status Verdict = Clean;
  for (const Tuned &Each : All) {
    if (!Each.Result)
      continue;
    const RunTuning &R = *Each.Result;
    outs() << Each.Prefix << "measured after " << countOf(R.Builds, "build")
           << ": " << describeGain(R.Stock, R.Tuned) << '\n';
    if (R.Fault.empty())
      continue;
    std::string Path = (File + "." + StringRef(Each.Prefix).rtrim(": ") +
                        (Each.Prefix.empty() ? "wrong" : ".wrong"))
                           .str();
    if (Error E = writeFile(Path, R.FaultyFile))
      return E;
    printError(createStringError(
        Each.Prefix + "a variant was wrong, and is not kept: " + R.Fault +
        ". Either the program relies on undefined behaviour, or the compiler "
        "is at fault; replay " +
        quote(Path) + " to see it again"));
    Verdict = Found;
  }
  return Verdict;
}

Expected<Status>
passport::tool::tuneProgramsByRunning(const RunTuningRequest &Request,
                                      RunTuningOptions Opts,
                                      const Llc &Compiler) {
  if (Opts.Builds < LeastBuilds)
    return createStringError("--builds takes at least " + Twine(LeastBuilds));
  Expected<Programs> Subjects = findPrograms(Request, Compiler);
  if (!Subjects)
    return Subjects.takeError();
  Expected<Checkpoint> Store =
      Checkpoint::openWithSpare(Request.File + ".checkpoint");
  if (!Store)
    return Store.takeError();
  Tuning Old;
  // The checkpoint's copy is no reason to keep the checkpoint.
  auto Fail = [&](Error E) {
    if (!Old.Functions.empty() && !sys::fs::exists(Request.File))
      E = joinErrors(std::move(E), writeTuning(Request.File, Old));
    Store->forget(getOldFileKey());
    Store->removeIfEmpty();
    return E;
  };
  if (Error E = readOld(Request.File, *Store).moveInto(Old))
    return Fail(std::move(E));
  Opts.Old = &Old;

  Notes Departures;
  std::vector<Tuned> All(Subjects->size());
  Error Failure = runInParallel("", All.size(), Request.Jobs, [&](size_t I) {
    std::unique_ptr<Program> &Subject = (*Subjects)[I];
    All[I].Prefix = Subject->Name.empty() ? "" : Subject->Name + ": ";
    if (I != 0 && absl::Now() > Opts.Deadline)
      return Error(Error::success());
    return tuneOne(std::move(Subject), Opts, *Store, Departures, All[I]);
  });
  if (Failure)
    return Fail(std::move(Failure));

  Tuning Whole = combine(All, Old);
  bool KeepsOld =
      sys::fs::exists(Request.File) && none_of(All, [](const Tuned &Each) {
        return Each.Result &&
               (Each.Result->HasLearned || !Each.Result->Fault.empty());
      });
  if (KeepsOld)
    Departures("nothing was learned, so " + quote(Request.File) +
               " is as it was");
  else if (Error E = writeTuning(Request.File, Whole))
    return E;
  if (all_of(All, [](const Tuned &Each) {
        return Each.Result && Each.Result->IsComplete;
      }))
    Store->remove();
  else
    Departures("time ran out; the same command goes on from here");
  Departures.print();
  if (!KeepsOld) {
    outs() << "wrote " << quote(Request.File) << '\n';
    printGains(Whole);
    outs() << '\n';
  }
  return report(All, Request.File);
}
