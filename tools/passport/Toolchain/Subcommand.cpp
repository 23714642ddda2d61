#include "Toolchain/Subcommand.h"
#include "Process/Shutdown.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "Support/OptionTable.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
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

static Expected<Subcommand *> findSubcommand(StringRef Name) {
  std::vector<std::string> Names;
  for (cl::SubCommand *Each : cl::getRegisteredSubcommands()) {
    if (Each->getName().empty())
      continue;
    if (Each->getName() == Name)
      return static_cast<Subcommand *>(Each);
    Names.emplace_back(Each->getName());
  }
  sort(Names);
  return createStringError("name a subcommand: " + join(Names, ", ") +
                           suggest(Name, Names));
}

static Expected<Status> dispatch(ArrayRef<char *> Words,
                                 ArrayRef<char *> Flags) {
  Expected<Subcommand *> Found =
      findSubcommand(Words.size() > 1 ? Words[1] : "");
  if (!Found)
    return Found.takeError();
  Subcommand &Chosen = **Found;
  if (Chosen.Variable != Subcommand::AppliesVariable &&
      !sys::Process::GetEnv(OptionsVariable).value_or("").empty()) {
    if (Chosen.Variable == Subcommand::RefusesVariable)
      return createStringError(
          Twine(OptionsVariable) +
          " would change stock too; unset it, and use --also");
    WithColor::note(errs(), "passport")
        << Chosen.getName() << " ignores " << OptionsVariable << '\n';
    unsetenv(OptionsVariable);
  }
  Chosen.Words.assign(Words.begin(), Words.end());
  std::string Self = sys::fs::getMainExecutable(Words[0], &Category);
  CompileJob Llc{{makeAbsolute(Tools),
                  Self,
                  sys::path::parent_path(sys::path::parent_path(Self)).str() +
                      "/lib/libPassport.so",
                  {}},
                 {Flags.begin(), Flags.end()}};
  for (const std::string &Plugin : Plugins)
    Llc.Tools.Plugins.push_back(makeAbsolute(Plugin));
  return Chosen.Run(Llc);
}

int passport::tool::runCommand(int Argc, char **Argv) {
  // LLVM's parser knows a subcommand only as the first word.
  if (Argc > 1 && StringRef(Argv[1]) == "help") {
    static char Help[] = "--help";
    Argv[1] = Help;
    if (Argc > 2) {
      if (Error E = findSubcommand(Argv[2]).takeError()) {
        printError(std::move(E));
        return Trouble;
      }
      std::swap(Argv[1], Argv[2]);
    }
  }
  std::vector<int> Signals = findEndingSignals();
  InitLLVM Init(Argc, Argv);
  hidePercentInTemporaryFolder();
  shutDownOn(Signals);

  ArrayRef<char *> Words(Argv, Argc);
  ArrayRef<char *> Own =
      Words.take_until([](StringRef W) { return W == "--"; });

  cl::HideUnrelatedOptions(Category);
  cl::SetVersionPrinter([](raw_ostream &OS) {
    OS << "Passport " PASSPORT_VERSION " for LLVM " PASSPORT_LLVM_VERSION "\n";
  });
  if (!cl::ParseCommandLineOptions(
          int(Own.size()), Argv,
          "Ports passes to LLVM's new pass manager, and tunes code generation. "
          "Flags after -- go to llc, or for a port or a corpus to clang. For "
          "one subcommand's options: passport help NAME\n",
          &errs()))
    return Trouble;
  Expected<Status> Result =
      dispatch(Words, Words.drop_front(std::min(Own.size() + 1, Words.size())));
  unlessEnding([] {});
  if (Result)
    return *Result;
  printError(Result.takeError());
  return Trouble;
}
