#include "Commands.h"
#include "Plugin/OptionTable.h"
#include "Process/Shutdown.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
using namespace passport;
using namespace passport::tool;

static cl::OptionCategory Category("Options of every subcommand");
static cl::list<std::string> Plugins("plugin", cl::cat(Category),
                                     cl::sub(cl::SubCommand::getAll()),
                                     cl::value_desc("file"),
                                     cl::desc("Load this plugin as well"));
static cl::opt<std::string> Tools("llvm-bin", cl::cat(Category),
                                  cl::sub(cl::SubCommand::getAll()),
                                  cl::init(PASSPORT_LLVM_BIN),
                                  cl::value_desc("folder"),
                                  cl::desc("Where LLVM's tools are"));

void passport::tool::printError(Error E) {
  outs().flush();
  WithColor::error(errs(), "passport") << toString(std::move(E)) << '\n';
}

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
  SmallVector<StringRef> Names;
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
  std::vector<int> Signals = findEndingSignals();
  InitLLVM Init(Argc, Argv);
  hidePercentInTemporaryFolder();
  shutDownOn(Signals);

  ArrayRef<char *> Words(Argv, Argc);
  ArrayRef<char *> Own =
      Words.take_until([](StringRef W) { return W == "--"; });

  cl::HideUnrelatedOptions(Category);
  cl::SetVersionPrinter([](raw_ostream &OS) {
    OS << "Passport " PASSPORT_VERSION " for LLVM " LLVM_VERSION_STRING "\n";
  });
  if (!cl::ParseCommandLineOptions(
          int(Own.size()), Argv,
          "Compares LLVM's two pass managers, and trains, tunes and measures "
          "register allocation. "
          "Flags after -- go to llc, or for a corpus to clang.\n",
          &errs()))
    return Trouble;

  Llc Compiler;
  Compiler.Tools = Tools;
  Compiler.Self = sys::fs::getMainExecutable(Argv[0], &Category);
  Compiler.Passport =
      sys::path::parent_path(sys::path::parent_path(Compiler.Self)).str() +
      "/lib/libPassport.so";
  // A bare name would send the loader to its search path.
  for (const std::string &Plugin : Plugins)
    Compiler.Plugins.push_back(is_contained(Plugin, '/') ? Plugin
                                                         : "./" + Plugin);
  append_range(Compiler.Flags,
               Words.drop_front(std::min(Own.size() + 1, Words.size())));

  Expected<Status> Result = dispatch(Compiler);
  unlessEnding([] {});
  if (Result)
    return *Result;
  printError(Result.takeError());
  return Trouble;
}
