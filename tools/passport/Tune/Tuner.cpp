#include "Tune/Tuner.h"
#include "Build/Account.h"
#include "Process/OutputLock.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "Support/JSON.h"
#include "Tuning/Identity.h"
#include "Tuning/Levers.h"
#include "absl/strings/str_format.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace passport;
using namespace passport::tool;

constexpr size_t MaxRows = 10, MaxNameSize = 100;

Expected<Tuning> passport::tool::readTuning(StringRef Path) {
  Expected<Tuning> T = Tuning::load(Path);
  if (!T)
    return fileError(Path, T.takeError());
  return T;
}

static std::string getOldFileKey() { return Checkpoint::makeKey({"file"}); }

/// The user's build may clean the file away, and the run then be killed. So
/// with \p KeepsCopy the checkpoint has one.
static Expected<Tuning> readOld(StringRef File, const Checkpoint &Store,
                                bool KeepsCopy) {
  bool Exists = sys::fs::exists(File);
  Expected<Tuning> Old = Exists ? readTuning(File) : Tuning();
  if (!Old || !KeepsCopy)
    return Old;
  if (Exists)
    Store.forget(getOldFileKey());
  Expected<std::string> Text =
      Store.get<std::string>(getOldFileKey(), [&] { return Old->print(); });
  if (!Text)
    return Text.takeError();
  return Tuning::parse(*Text);
}

static Error writeTuning(StringRef File, const Tuning &Whole) {
  (void)sys::fs::create_directories(sys::path::parent_path(File));
  return writeFile(File, Whole.print());
}

Expected<Status> passport::tool::tune(
    const TuningOptions &Opts, bool RunsPrograms,
    function_ref<Expected<TuningResult>(const TuningRun &)> Search) {
  StringRef File = Opts.File;
  Expected<std::unique_ptr<OutputLock>> Lock = OutputLock::take(File);
  if (!Lock)
    return Lock.takeError();
  Expected<Checkpoint> Store =
      Checkpoint::open(Opts.File + ".checkpoint", RunsPrograms);
  if (!Store)
    return Store.takeError();
  Tuning Old;
  Notes Note;
  TuningResult Result;
  Error Failure = readOld(File, *Store, RunsPrograms).moveInto(Old);
  if (!Failure)
    Failure = Search({Opts, Old, *Store, Note}).moveInto(Result);
  if (Failure) {
    if (!Old.Functions.empty() && !sys::fs::exists(File))
      Failure = joinErrors(std::move(Failure), writeTuning(File, Old));
    // The copy is no reason to keep the checkpoint.
    Store->forget(getOldFileKey());
    Store->removeIfEmpty();
    return Failure;
  }

  if (!Result.File)
    Note("nothing was learned, so " + quote(File) + " is as it was");
  else if (Error E = writeTuning(File, *Result.File))
    return E;
  if (Result.IsComplete)
    Store->remove(/*Fetched=*/RunsPrograms);
  else
    Note("time ran out; the same command goes on from here");
  Note.print();
  if (Result.File) {
    outs() << "wrote " << quote(File) << Result.Headline << '\n';
    printGains(*Result.File);
  }
  outs() << Result.Closing;
  for (const std::string &Fault : Result.Faults)
    printError(createStringError(Fault));
  return Result.Faults.empty() ? Clean : Found;
}

static std::string showName(StringRef KeyName) {
  std::string Quoted = quote(toJSONText(demangle(getSymbol(KeyName))));
  StringRef Name = StringRef(Quoted).drop_front().drop_back();
  // A cut must not fall inside a character.
  size_t End = std::min(Name.size(), MaxNameSize);
  while (End != Name.size() && (Name[End] & 0xC0) == 0x80)
    ++End;
  return Name.take_front(End).str();
}

using Distinct = std::map<Tuning::Identity, const Tuning::Entry *>;

/// The entries of one kind of evidence that gain most.
static void printTable(const Distinct &All, Evidence Shown) {
  std::vector<std::pair<StringRef, const Tuning::Entry *>> Better;
  for (const auto &[Function, Entry] : All)
    if (Entry->By == Shown && !Entry->isStock() && Entry->getGain() > 0)
      Better.emplace_back(Function.first, Entry);
  auto Gain = [](const auto &Row) { return Row.second->getGain(); };
  sort(Better, [&](auto &A, auto &B) {
    return std::pair(-Gain(A), A.first) < std::pair(-Gain(B), B.first);
  });
  outs() << absl::StrFormat("\n%12s %7s  %s\n",
                            Shown == Evidence::Bytes ? "bytes saved" : "gain",
                            "ratio", "function");
  for (const auto &Row : ArrayRef(Better).take_front(MaxRows))
    outs() << absl::StrFormat(
        "%12.*g %7.3f  %s\n", Shown == Evidence::Bytes ? 12 : 4, Gain(Row),
        Row.second->getRatio(),
        showName(Row.first) +
            (Row.second->Levers ? "  " + printLevers(Row.second->Levers) : ""));
}

void passport::tool::printGains(const Tuning &T) {
  // Counts, scores and bytes do not add up.
  Evidence Shown = T.hasRun() ? Evidence::Counts : Evidence::Score;
  double Before = 0, After = 0, Bytes = 0, Saved = 0;
  size_t Better = 0;
  Distinct All = T.listDistinct();
  for (const Tuning::Entry *Entry : make_second_range(All)) {
    Before += Entry->By == Shown ? Entry->Before : 0;
    After += Entry->By == Shown ? Entry->After : 0;
    Better += !Entry->isStock();
    Bytes += Entry->By == Evidence::Bytes ? Entry->Before : 0;
    Saved += Entry->By == Evidence::Bytes ? Entry->getGain() : 0;
  }
  outs() << Better << " of " << All.size()
         << " functions are better than stock";
  if (After < Before)
    outs() << absl::StrFormat("; the %s is %.4f of stock's",
                              Shown == Evidence::Counts ? "hot functions' count"
                                                        : "total score",
                              After / Before);
  if (Bytes > 0)
    outs() << "; " << describeSaving(int64_t(Saved), int64_t(Bytes));
  outs() << '\n';
  if (After < Before)
    printTable(All, Shown);
  if (Saved > 0)
    printTable(All, Evidence::Bytes);
}
