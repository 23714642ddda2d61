#include "Commands.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "Tune/Tuner.h"

using namespace llvm;
using namespace passport;
using namespace passport::tool;

static cl::SubCommand
    Command("merge", "Join tuning files, as in: passport merge shard-*.tuning "
                     "-o my.tuning");
static cl::list<std::string> Paths(cl::Positional, cl::OneOrMore,
                                   cl::sub(Command),
                                   cl::desc("<tuning files>"));
static cl::opt<std::string> File("o", cl::Required, cl::sub(Command),
                                 cl::value_desc("file"),
                                 cl::desc("Write them all here"));

cl::SubCommand &passport::tool::getMergeCommand() { return Command; }

Expected<Status> passport::tool::runMerge(const Llc &) {
  if (Error E = checkWritable(File))
    return E;
  Tuning All;
  for (const std::string &Path : Paths) {
    Expected<Tuning> One = readTuning(Path);
    if (!One)
      return One.takeError();
    All.Policies.merge(One->Policies);
    for (const auto &[Function, Entry] : One->Functions)
      All.add(Function, Entry);
  }
  if (Error E = writeFile(File, All.print()))
    return E;
  outs() << "wrote " << quote(File) << '\n';
  printGains(All);
  return Clean;
}
