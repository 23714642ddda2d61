#include "Tune/RunTuning.h"
#include "Commands.h"
#include "Process/Parallel.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "Tune/BuiltProgram.h"
#include "Tune/Tuner.h"
#include "absl/time/clock.h"
#include "llvm/ADT/SetOperations.h"
#include "llvm/Support/FileSystem.h"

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

static TuningTable combine(ArrayRef<Tuned> All) {
  TuningTable Whole;
  for (const Tuned &Each : All) {
    if (!Each.Result)
      continue;
    const TuningTable &Part = Each.Result->File;
    for (const auto &[Function, Entry] : Part.Functions)
      Whole.add(Function, Entry);
    Whole.Policies.insert(Part.Policies.begin(), Part.Policies.end());
    set_union(Whole.Releases, Part.Releases);
    set_union(Whole.Targets, Part.Targets);
  }
  return Whole;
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
                                      const RunTuningOptions &Opts,
                                      const Llc &Compiler) {
  if (Opts.Builds < LeastBuilds)
    return createStringError("--builds takes at least " + Twine(LeastBuilds));
  // What is no tuning file was not meant to be replaced.
  if (Error E = sys::fs::exists(Request.File)
                    ? readTuning(Request.File).takeError()
                    : checkWritable(Request.File))
    return E;
  Expected<Programs> Subjects = findPrograms(Request, Compiler);
  if (!Subjects)
    return Subjects.takeError();
  Expected<Checkpoint> Store = Checkpoint::open(Request.File + ".checkpoint");
  if (!Store)
    return Store.takeError();

  Notes Departures;
  std::vector<Tuned> All(Subjects->size());
  Error Failure = runInParallel("", All.size(), Request.Jobs, [&](size_t I) {
    std::unique_ptr<Program> &Subject = (*Subjects)[I];
    All[I].Prefix = Subject->Name.empty() ? "" : Subject->Name + ": ";
    if (I != 0 && absl::Now() > Opts.Deadline)
      return Error(Error::success());
    return tuneOne(std::move(Subject), Opts, *Store, Departures, All[I]);
  });
  if (Failure) {
    Store->removeIfEmpty();
    return Failure;
  }

  TuningTable Whole = combine(All);
  bool KeepsOld =
      sys::fs::exists(Request.File) && none_of(All, [](const Tuned &Each) {
        return Each.Result && Each.Result->HasLearned;
      });
  if (KeepsOld)
    Departures("nothing was learned, so " + quote(Request.File) +
               " is as it was");
  else if (Error E = writeFile(Request.File, Whole.print()))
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
