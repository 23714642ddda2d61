#include "Process/OutputLock.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "Toolchain/Subcommand.h"
#include "Tune/Tuner.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace passport;
using namespace passport::tool;

static Subcommand::Action runMerge;
static Subcommand
    Command("merge",
            "Join tuning files, as in: passport merge shard-*.tuning "
            "-o my.tuning",
            runMerge);
static cl::list<std::string> Paths(cl::Positional, cl::OneOrMore,
                                   cl::sub(Command),
                                   cl::desc("<tuning files>"));
static cl::opt<std::string> File("o", cl::Required, cl::sub(Command),
                                 cl::value_desc("file"),
                                 cl::desc("Write them all here"));

/// As in "2/8", for the first few shards that \p T should hold and does not.
static std::vector<std::string> findMissingShards(const Tuning &T) {
  constexpr size_t MaxNamed = 20;
  std::vector<std::string> Missing;
  for (unsigned Parts :
       SetVector<unsigned>(from_range, make_second_range(T.Shards)))
    for (unsigned Part = 1; Part <= Parts; ++Part) {
      if (T.Shards.count({Part, Parts}))
        continue;
      if (Missing.size() == MaxNamed) {
        Missing.emplace_back("...");
        return Missing;
      }
      Missing.push_back(utostr(Part) + "/" + utostr(Parts));
    }
  return Missing;
}

static Expected<Status> runMerge(const CompileJob &) {
  Expected<std::unique_ptr<OutputLock>> Lock = OutputLock::take(File);
  if (!Lock)
    return Lock.takeError();
  Tuning All;
  std::vector<std::string> Absent;
  for (const std::string &Path : Paths) {
    if (!sys::fs::exists(Path)) {
      Absent.push_back(Path);
      continue;
    }
    Expected<Tuning> One = readTuning(Path);
    if (!One)
      return One.takeError();
    All.merge(*One);
  }
  // A shard that failed has left no file.
  std::vector<std::string> Missing = findMissingShards(All);
  if (Absent.size() > Missing.size())
    return readTuning(Absent.front()).takeError();
  if (Missing.empty())
    All.Shards.clear();

  if (Missing.empty() || !sys::fs::exists(File) ||
      any_of(Paths,
             [](StringRef In) { return sys::fs::equivalent(In, File); })) {
    if (Error E = writeFile(File, All.print()))
      return E;
    outs() << "wrote " << quote(File) << '\n';
    printGains(All);
  } else {
    outs() << "left " << quote(File) << " as it was\n";
  }
  if (Missing.empty())
    return Clean;
  printError(createStringError(
      Twine(Missing.size() == 1 ? "a shard is" : "shards are") +
      " missing: " + join(Missing, ", ") +
      "; run 'passport tune --shard' for each, and merge again"));
  return Found;
}
