#include "Commands.h"
#include "Support/Diagnostics.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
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

Expected<std::vector<std::string>>
passport::tool::findInputs(ArrayRef<std::string> Paths) {
  std::vector<std::string> Inputs;
  for (const std::string &Path : Paths) {
    // Each input is read several times, so a pipe will not do.
    if (sys::fs::is_regular_file(Path)) {
      Inputs.push_back(Path);
      continue;
    }
    size_t First = Inputs.size();
    std::error_code EC;
    for (sys::fs::recursive_directory_iterator Entry(Path, EC), End;
         !EC && Entry != End; Entry.increment(EC))
      if (is_contained({".ll", ".bc", ".mir"},
                       sys::path::extension(Entry->path())))
        Inputs.push_back(Entry->path());
    if (EC || Inputs.size() == First)
      return createStringError(
          quote(Path) + ": " +
          (EC ? EC.message() : "no .ll, .bc or .mir file is in this folder"));
    std::sort(Inputs.begin() + ptrdiff_t(First), Inputs.end());
  }
  return Inputs;
}

static Expected<Status> dispatch(const Llc &Compiler) {
  const std::pair<cl::SubCommand &, Expected<Status> (*)(const Llc &)> All[] = {
      {getDoctorCommand(), runDoctor},     {getFlagsCommand(), runFlags},
      {getDiffCommand(), runDiff},         {getCheckCommand(), runCheck},
      {getPipelineCommand(), runPipeline}, {getStatusCommand(), runStatus},
      {getCorpusCommand(), runCorpus},     {getTrainCommand(), runTrain},
      {getTuneCommand(), runTune},         {getMergeCommand(), runMerge},
      {getBenchCommand(), runBench}};
  SmallVector<StringRef> Names;
  for (const auto &[Command, Run] : All) {
    if (Command)
      return Run(Compiler);
    Names.push_back(Command.getName());
  }
  return createStringError("name a subcommand: " + join(Names, ", "));
}

int main(int Argc, char **Argv) {
  InitLLVM Init(Argc, Argv);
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
  if (Result)
    return *Result;
  printError(Result.takeError());
  return Trouble;
}
