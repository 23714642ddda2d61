#include "Build/Ccache.h"
#include "Build/Probes.h"
#include "Process/Process.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"

using namespace llvm;
using namespace passport;
using namespace passport::tool;

/// The variable would hide those that ccache.conf names.
static std::string getExtraFiles() {
  if (std::optional<std::string> Given =
          sys::Process::GetEnv("CCACHE_EXTRAFILES"))
    return *Given;
  ErrorOr<std::string> Ccache = sys::findProgramByName("ccache");
  if (!Ccache)
    return "";
  std::optional<Output> Said = expectedToOptional(
      execute({*Ccache, "--get-config", "extra_files_to_hash"}));
  return Said ? StringRef(Said->Out).rtrim('\n').str() : "";
}

Error passport::tool::prepareCcache(
    StringRef Inputs, bool MustCompile, const WorkFolder &Work,
    std::map<std::string, std::string> &Variables) {
  std::string Stamp = Work.getPath("ccache-stamp"), Others = getExtraFiles();
  if (StringRef(Stamp).contains(':'))
    return fileError(Work.getRoot(), "ccache takes no path that has a colon; "
                                     "set TMPDIR to another folder");
  Variables["CCACHE_EXTRAFILES"] =
      Others.empty() ? Stamp : Others + ":" + Stamp;
  Variables["CCACHE_LOGFILE"] = Work.getPath("ccache-log");
  if (MustCompile)
    Variables["CCACHE_RECACHE"] = "1";
  return writeFile(Stamp, Inputs);
}

CcacheHits passport::tool::readCcacheHits(const WorkFolder &Work) {
  CcacheHits Hits;
  auto Log = MemoryBuffer::getFile(Work.getPath("ccache-log"));
  if (!Log)
    return Hits;
  // The lines of parallel runs are mixed, as "[TIME PID] Topic: text".
  StringMap<StringMap<StringRef>> Runs;
  for (StringRef Line : split((*Log)->getBuffer(), '\n')) {
    auto [Head, Message] = Line.split("] ");
    auto [Topic, Text] = Message.split(": ");
    StringMap<StringRef> &Said = Runs[Head.split(' ').second];
    if (is_contained({"Command line", "Compiler type", "Source file",
                      "Working directory"},
                     Topic))
      Said[Topic] = Text;
    if (Topic != "Result" || Said.lookup("Compiler type") != "clang" ||
        (Text != "direct_cache_hit" && Text != "preprocessed_cache_hit"))
      continue;
    if (isProbe(Said.lookup("Source file"), Said.lookup("Working directory")))
      ++Hits.Probes;
    else
      ++(Said.lookup("Command line").contains(" -flto") ? Hits.ForLTO
                                                        : Hits.Objects);
    Said.clear();
  }
  return Hits;
}
