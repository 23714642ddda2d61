#include "Process/Startup.h"
#include "Process/Shutdown.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/Path.h"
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

int passport::tool::runCommand(
    int Argc, char **Argv, function_ref<Expected<Status>(const Llc &)> Run) {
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
          "Ports passes, compares LLVM's two pass managers, and trains, tunes "
          "and measures "
          "register allocation. "
          "Flags after -- go to llc, or for a port or a corpus to clang.\n",
          &errs()))
    return Trouble;

  Llc Compiler;
  Compiler.Command.assign(Words.begin(), Words.end());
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

  Expected<Status> Result = Run(Compiler);
  unlessEnding([] {});
  if (Result)
    return *Result;
  printError(Result.takeError());
  return Trouble;
}
