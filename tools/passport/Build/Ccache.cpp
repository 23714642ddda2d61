#include "Build/Ccache.h"
#include "Build/Probes.h"
#include "Compat/Release.h"
#include "Process/Process.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/CachePruning.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/xxhash.h"
#include <set>

using namespace llvm;
using namespace passport;
using namespace passport::tool;

/// Adds to a setting. The variable alone would hide ccache.conf's value.
static void extend(const char *Variable, const char *Setting, StringRef Value,
                   std::map<std::string, std::string> &Variables) {
  std::optional<std::string> Old = sys::Process::GetEnv(Variable);
  if (ErrorOr<std::string> Ccache = sys::findProgramByName("ccache");
      Ccache && !Old)
    if (auto Said =
            expectedToOptional(execute({*Ccache, "--get-config", Setting})))
      Old = StringRef(Said->Out).rtrim('\n');
  Variables[Variable] = (Old && !Old->empty() ? *Old + ":" : "") + Value.str();
}

Error passport::tool::prepareCcache(
    StringRef Inputs, bool MustCompile, const WorkFolder &Work,
    std::map<std::string, std::string> &Variables) {
  std::string Stamp = Work.getPath("ccache-stamp");
  if (StringRef(Stamp).contains(':'))
    return fileError(Work.getRoot(), "ccache takes no path that has a colon; "
                                     "set TMPDIR to another folder");
  // Either would do, but a makefile may set one for itself.
  extend("CCACHE_EXTRAFILES", "extra_files_to_hash", Stamp, Variables);
  extend("CCACHE_NAMESPACE", "namespace",
         "passport-" + utohexstr(xxh3_64bits(Inputs)), Variables);
  Variables["CCACHE_LOGFILE"] = Work.getPath("ccache-log");
  if (MustCompile)
    Variables["CCACHE_RECACHE"] = "1";
  return writeFile(Stamp, Inputs);
}

namespace {
struct CcacheRun {
  int64_t Process = 0;
  StringRef Compiler, Source, Folder, Cache, Key;
  bool WasServed = false, WasStored = false;

  /// LLVM's pruning knows its files by this prefix.
  std::string getLedger() const { return (Cache + "/passport").str(); }
  std::string getPath() const {
    return getLedger() + "/llvmcache-" + Key.str();
  }
};
} // namespace

/// The lines of parallel runs are mixed, as "[TIME PID] Topic: text".
static std::vector<CcacheRun> readRuns(StringRef Log) {
  std::vector<CcacheRun> Runs;
  std::map<int64_t, size_t> Latest;
  for (StringRef Line : split(Log, '\n')) {
    auto [Head, Message] = Line.split("] ");
    auto [Topic, Text] = Message.split(": ");
    int64_t Process = 0;
    if (!to_integer(Head.split(' ').second.trim(), Process, 10))
      continue;
    if (Message.starts_with("=== CCACHE") || !Latest.count(Process)) {
      Latest[Process] = Runs.size();
      Runs.emplace_back().Process = Process;
    }
    CcacheRun &Run = Runs[Latest[Process]];
    for (auto [Name, Field] : {std::pair("Compiler type", &Run.Compiler),
                               {"Source file", &Run.Source},
                               {"Working directory", &Run.Folder},
                               {"Result key", &Run.Key}})
      if (Topic == Name)
        *Field = Text;
    if (StringRef Folder = Text.split(") cache_dir = ").second; !Folder.empty())
      Run.Cache = Folder;
    Run.WasServed |= Topic == "Result" && Text.ends_with("_cache_hit");
    Run.WasStored |=
        Topic == "Result" && (Text == "cache_miss" || Text == "recache");
  }
  erase_if(Runs, [](const CcacheRun &Run) {
    return Run.Compiler != "clang" || Run.Key.empty() || Run.Cache.empty();
  });
  return Runs;
}

/// Ccache is the parent of the compiler that it runs.
static void keepRecords(ArrayRef<CcacheRun> Runs,
                        ArrayRef<BuildRecord> Records) {
  std::map<int64_t, std::string> ByParent;
  std::set<StringRef> Reported;
  for (const BuildRecord &R : Records) {
    BuildRecord Unsaved = R;
    Unsaved.Saved.clear();
    Unsaved.Command.clear();
    ByParent[R.Parent] += printBuildRecord(std::move(Unsaved));
    Reported.insert(sys::path::filename(R.Source));
  }
  std::map<int64_t, unsigned> Uses;
  for (const CcacheRun &Run : Runs)
    ++Uses[Run.Process];

  std::set<std::string> Ledgers;
  for (const CcacheRun &Run : Runs) {
    // That no compiler reported a source is worth keeping too. But it may have
    // run in a process of its own, and a long build uses an ID twice.
    const std::string &Own = ByParent[Run.Process];
    if (!Run.WasStored || Uses[Run.Process] > 1 ||
        (Own.empty() && Reported.count(sys::path::filename(Run.Source))))
      continue;
    // A cache that cannot be written costs a later count, and nothing more.
    if (Ledgers.insert(Run.getLedger()).second)
      (void)sys::fs::create_directory(Run.getLedger(), true, sys::fs::all_all);
    consumeError(writeFile(Run.getPath(), Own));
  }
  CachePruningPolicy Policy;
  Policy.Expiration = std::chrono::hours(90 * 24);
  for (const std::string &Ledger : Ledgers)
    compat::tryToPrune(Ledger, Policy);
}

CcacheHits passport::tool::settleWithCcache(const WorkFolder &Work,
                                            std::vector<BuildRecord> &Records) {
  CcacheHits Hits;
  auto Log = MemoryBuffer::getFile(Work.getPath("ccache-log"));
  if (!Log)
    return Hits;
  std::vector<CcacheRun> Runs = readRuns((*Log)->getBuffer());
  keepRecords(Runs, Records);
  for (const CcacheRun &Run : Runs) {
    if (!Run.WasServed)
      continue;
    std::optional<std::string> Kept =
        expectedToOptional(readFile(Run.getPath()));
    if (Kept)
      append_range(Records, parseBuildRecords(*Kept));
    if (!isProbe(Run.Source, Run.Folder))
      ++(Kept ? Hits.Recalled : Hits.Unknown);
  }
  return Hits;
}
