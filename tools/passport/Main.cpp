#include "Commands.h"
#include "Plugin/OptionTable.h"
#include "Support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/WithColor.h"
#include <unistd.h>

using namespace llvm;
using namespace passport;
using namespace passport::tool;

// Only for --help: see main.
static cl::SubCommand Port("port", PortDescription);

void Notes::operator()(const Twine &Text) {
  std::scoped_lock Guard(Lock);
  Texts.insert(Text.str());
}

void Notes::print() const {
  for (const std::string &Text : Texts)
    WithColor::note(errs(), "passport") << Text << '\n';
}

namespace {
/// What a subcommand does about PASSPORT_OPTIONS, which its compilers inherit.
enum class Inherited { Apply, Ignore, Refuse };

struct Subcommand {
  cl::SubCommand &Command;
  Expected<Status> (*Run)(const Llc &);
  Inherited Options;
};
} // namespace

static Error settleVariable(const Subcommand &For) {
  if (For.Options == Inherited::Apply ||
      sys::Process::GetEnv(OptionsVariable).value_or("").empty())
    return Error::success();
  if (For.Options == Inherited::Refuse)
    return createStringError(
        Twine(OptionsVariable) +
        " would change stock too; unset it, and use --also");
  WithColor::note(errs(), "passport")
      << For.Command.getName() << " ignores " << OptionsVariable << '\n';
  unsetenv(OptionsVariable);
  return Error::success();
}

static Expected<Status> dispatch(const Llc &Compiler) {
  const Subcommand All[] = {
      {getDoctorCommand(), runDoctor, Inherited::Ignore},
      {getBuildCommand(), runBuild, Inherited::Apply},
      {getFlagsCommand(), runFlags, Inherited::Apply},
      {getDiffCommand(), runDiff, Inherited::Apply},
      {getCheckCommand(), runCheck, Inherited::Apply},
      {getPipelineCommand(), runPipeline, Inherited::Apply},
      {getStatusCommand(), runStatus, Inherited::Apply},
      {getCorpusCommand(), runCorpus, Inherited::Ignore},
      {getTrainCommand(), runTrain, Inherited::Ignore},
      {getTuneCommand(), runTune, Inherited::Ignore},
      {getMergeCommand(), runMerge, Inherited::Apply},
      {getBenchCommand(), runBench, Inherited::Refuse}};
  SmallVector<StringRef> Names = {Port.getName()};
  for (const Subcommand &Each : All) {
    Names.push_back(Each.Command.getName());
    if (!Each.Command)
      continue;
    if (Error E = settleVariable(Each))
      return E;
    return Each.Run(Compiler);
  }
  return createStringError("name a subcommand: " + join(Names, ", "));
}

int main(int Argc, char **Argv) {
  if (Argc < 2 || Argv[1] != Port.getName())
    return runCommand(Argc, Argv, dispatch);
  std::string Porter = sys::fs::getMainExecutable(Argv[0], &Port) + "-port";
  execv(Porter.c_str(), Argv);
  printError(fileError(
      Porter, errnoAsErrorCode().message() +
                  "; this Passport was built or installed without the porter"));
  return Trouble;
}
