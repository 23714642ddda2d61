#include "Porter/Read/Frontend.h"
#include "Porter/Read/Source.h"
#include "Support/Files.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Frontend/TextDiagnosticPrinter.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Options/Options.h"
#include "clang/Tooling/JSONCompilationDatabase.h"
#include "clang/Tooling/Tooling.h"
#include "llvm/Option/ArgList.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/VirtualFileSystem.h"

using namespace clang;
using namespace passport;
using namespace passport::porter;

Error FlagSource::load(StringRef Build) {
  std::string Path = Build.str(), Why;
  if (llvm::sys::fs::is_directory(Path))
    Path += "/compile_commands.json";
  Expected<std::string> Text = readText(Path);
  if (!Text)
    return Text.takeError();
  auto Read = tooling::JSONCompilationDatabase::loadFromBuffer(
      *Text, Why, tooling::JSONCommandLineSyntax::Gnu);
  if (!Read)
    return fileError(Path, Why);
  Database = tooling::expandResponseFiles(std::move(Read),
                                          llvm::vfs::getRealFileSystem());
  return Error::success();
}

/// CMake's precompiled header suits one compiler alone, and would hide both a
/// missing include and a changed header.
static void dropPrecompiledHeader(std::vector<std::string> &Words) {
  std::vector<std::string> Kept;
  for (std::string &Word : Words) {
    if (!llvm::sys::path::filename(Word).starts_with("cmake_pch.")) {
      Kept.push_back(std::move(Word));
      continue;
    }
    // As in "-include FILE" and "-Xclang -include-pch -Xclang FILE".
    size_t Count = Kept.back() == "-Xclang" ? 3 : 1;
    Kept.resize(std::max(Kept.size(), Count + 1) - Count);
  }
  Words = std::move(Kept);
}

/// GCC has switches that clang refuses.
static bool isForeignSwitch(StringRef Word) {
  unsigned Index = 0;
  std::string Text = Word.str();
  const char *Given = Text.c_str();
  llvm::opt::InputArgList Words(&Given, &Given + 1);
  std::unique_ptr<llvm::opt::Arg> Read =
      getDriverOptTable().ParseOneArg(Words, Index);
  return Word.starts_with("-f") && Read &&
         Read->getOption().matches(options::OPT_UNKNOWN);
}

Expected<CompileFlags> FlagSource::find(StringRef Path) const {
  CompileFlags How{Driver, makeAbsolute("."), {}};
  if (Database) {
    std::vector<tooling::CompileCommand> Commands =
        Database->getCompileCommands(makeAbsolute(Path));
    if (Commands.empty())
      return fileError(Path, "the build's compile_commands.json does not have "
                             "it; give its flags after --");
    const tooling::CompileCommand &Command = Commands.front();
    How.Folder = Command.Directory;
    if (auto Flag = llvm::find(Command.CommandLine, "-o");
        Command.CommandLine.end() - Flag > 1)
      How.Object = Flag[1];
    How.AsBuilt = tooling::combineAdjusters(
        tooling::getClangStripOutputAdjuster(),
        tooling::getClangStripDependencyFileAdjuster())(Command.CommandLine,
                                                        Path);
    std::string Input = makeAbsolute(Command.Filename, How.Folder);
    llvm::erase_if(How.AsBuilt, [&](StringRef W) {
      return W == "-c" || W == "--" || makeAbsolute(W, How.Folder) == Input;
    });
    dropPrecompiledHeader(How.AsBuilt);
    llvm::copy_if(llvm::drop_begin(How.AsBuilt), std::back_inserter(How.Flags),
                  std::not_fn(isForeignSwitch));
    llvm::append_range(How.AsBuilt, Extra);
  }
  llvm::append_range(How.Flags, Extra);
  How.Flags.emplace_back("-UNDEBUG");
  return How;
}

namespace {

using SourceUser = llvm::function_ref<void(const Source &)>;

struct BodySkipper : ASTConsumer {
  BodySkipper(bool IsCheck, llvm::DenseSet<const FileEntry *> Opened)
      : IsCheck(IsCheck), Opened(std::move(Opened)) {}

  bool shouldSkipFunctionBody(Decl *D) override {
    const SourceManager &SM = D->getASTContext().getSourceManager();
    // A pass in a header is refused, but what it waits for is still read.
    if (!IsCheck)
      return !SM.isWrittenInMainFile(SM.getExpansionLoc(D->getLocation())) &&
             nameOf(D) != "getAnalysisUsage";
    // Most of a check's time goes to inline functions of headers that the port
    // has not touched. It cannot break those unless they are templates.
    FileID File = SM.getFileID(SM.getExpansionLoc(D->getLocation()));
    return !D->isTemplated() && !D->isImplicit() &&
           File != SM.getMainFileID() &&
           !Opened.contains(SM.getFileEntryForID(File)) &&
           !(D->getAsFunction() &&
             D->getAsFunction()->isTemplateInstantiation());
  }

  bool IsCheck;
  llvm::DenseSet<const FileEntry *> Opened;
};

struct ReadAction : ASTFrontendAction {
  ReadAction(StringRef Name, const Overlay &Files, SourceUser Use)
      : Name(Name), Files(Files), Use(Use) {}

protected:
  bool BeginInvocation(CompilerInstance &CI) override {
    // This holds by whichever name the compiler comes to a file on the disk.
    for (const auto &[Path, Text] : Files)
      CI.getPreprocessorOpts().addRemappedFile(
          Path, llvm::MemoryBuffer::getMemBufferCopy(Text, Path).release());
    CI.getPreprocessorOpts().DetailedRecord = bool(Use);
    CI.getFrontendOpts().SkipFunctionBodies = true;
    return true;
  }
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &CI,
                                                 StringRef) override {
    llvm::DenseSet<const FileEntry *> Opened;
    for (StringRef Path : llvm::make_first_range(Files))
      if (OptionalFileEntryRef File =
              CI.getFileManager().getOptionalFileRef(Path))
        Opened.insert(&File->getFileEntry());
    return std::make_unique<BodySkipper>(/*IsCheck=*/!Use, std::move(Opened));
  }
  void EndSourceFileAction() override {
    if (Use && !getCompilerInstance().getDiagnostics().hasErrorOccurred())
      Use(Source(getCompilerInstance(), Name));
  }

  StringRef Name;
  const Overlay &Files;
  SourceUser Use;
};

} // namespace

std::string porter::compile(StringRef Path, const Overlay &Files,
                            const CompileFlags &How, SourceUser Use) {
  auto Manager = llvm::makeIntrusiveRefCnt<FileManager>(
      FileSystemOptions(), llvm::vfs::createPhysicalFileSystem());
  if (std::error_code EC =
          Manager->getVirtualFileSystem().setCurrentWorkingDirectory(
              How.Folder))
    return "error: " + toString(fileError(How.Folder, EC)) + "\n";

  std::vector<std::string> Command = {How.Driver};
  llvm::append_range(Command, How.Flags);
  // Without carets, clang prints no count of errors behind our back.
  llvm::append_values(Command, "-fsyntax-only", "-w", "-fno-caret-diagnostics",
                      "-xc++", resolvePath(Path));

  std::string Errors;
  llvm::raw_string_ostream OS(Errors);
  DiagnosticOptions Options;
  TextDiagnosticPrinter Printer(OS, Options);
  tooling::ToolInvocation Invocation(
      Command, std::make_unique<ReadAction>(Path, Files, Use), Manager.get());
  Invocation.setDiagnosticConsumer(&Printer);
  bool Ran = Invocation.run();
  if (StringRef(Errors).contains("error: "))
    return Errors;
  return Ran ? "" : "error: clang failed, and did not say why\n";
}
