#include "Porter/Read/Frontend.h"
#include "Porter/Read/Source.h"
#include "Support/Files.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Frontend/TextDiagnosticPrinter.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Tooling/JSONCompilationDatabase.h"
#include "clang/Tooling/Tooling.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/VirtualFileSystem.h"

using namespace clang;
using namespace passport;
using namespace passport::porter;

Expected<FlagSource> FlagSource::create(std::string Driver, StringRef Build,
                                        std::vector<std::string> Given,
                                        ArrayRef<std::string> Fallback) {
  FlagSource Made;
  Made.Driver = std::move(Driver);
  Made.Extra = std::move(Given);
  for (const std::string &Folder : Fallback)
    llvm::append_values(Made.Extra, "-idirafter", Folder);
  if (Build.empty())
    return Made;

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
  Made.Database = tooling::expandResponseFiles(std::move(Read),
                                               llvm::vfs::getRealFileSystem());
  return Made;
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
    std::vector<std::string> Words = tooling::combineAdjusters(
        tooling::getClangStripOutputAdjuster(),
        tooling::getClangStripDependencyFileAdjuster())(Command.CommandLine,
                                                        Path);
    std::string Input = makeAbsolute(Command.Filename, How.Folder);
    llvm::copy_if(llvm::drop_begin(Words), std::back_inserter(How.Flags),
                  [&](StringRef W) {
                    return W != "-c" && W != "--" &&
                           makeAbsolute(W, How.Folder) != Input;
                  });
  }
  llvm::append_range(How.Flags, Extra);
  return How;
}

namespace {

using SourceUser = llvm::function_ref<void(const Source &)>;

/// Reads a file for a SourceUser; or with none, only checks it.
struct Reader : ASTConsumer {
  Reader(CompilerInstance &CI, StringRef Name, SourceUser Use)
      : CI(CI), Name(Name), Use(Use) {
    CI.getFrontendOpts().SkipFunctionBodies = true;
    if (Use)
      CI.getPreprocessor().createPreprocessingRecord();
  }

  bool shouldSkipFunctionBody(Decl *D) override {
    const SourceManager &SM = CI.getSourceManager();
    // A pass in a header is refused, but what it waits for is still read.
    if (Use)
      return !SM.isWrittenInMainFile(SM.getExpansionLoc(D->getLocation())) &&
             nameOf(D) != "getAnalysisUsage";
    // Most of a check's time goes to inline functions of system headers, which
    // a port cannot break unless they are templates.
    return !D->isTemplated() && !D->isImplicit() &&
           SM.isInSystemHeader(D->getLocation()) &&
           !(D->getAsFunction() &&
             D->getAsFunction()->isTemplateInstantiation());
  }

  void HandleTranslationUnit(ASTContext &) override {
    if (Use && !CI.getDiagnostics().hasErrorOccurred())
      Use(Source(CI, Name));
  }

  CompilerInstance &CI;
  StringRef Name;
  SourceUser Use;
};

struct ReadAction : ASTFrontendAction {
  ReadAction(StringRef Name, SourceUser Use) : Name(Name), Use(Use) {}

protected:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &CI,
                                                 StringRef) override {
    return std::make_unique<Reader>(CI, Name, Use);
  }

  StringRef Name;
  SourceUser Use;
};

/// The disk, but for some files, by whichever name the compiler comes to them.
class ChangedFileSystem final : public llvm::vfs::ProxyFileSystem {
public:
  explicit ChangedFileSystem(const Overlay &Files)
      : ProxyFileSystem(llvm::vfs::createPhysicalFileSystem()) {
    for (const auto &[Path, Text] : Files) {
      Memory.addFile(Path, 0, llvm::MemoryBuffer::getMemBufferCopy(Text));
      Names.insert(llvm::sys::path::filename(Path));
    }
  }

  llvm::ErrorOr<llvm::vfs::Status> status(const Twine &Path) override {
    llvm::ErrorOr<llvm::vfs::Status> OnDisk = ProxyFileSystem::status(Path);
    if (OnDisk && !mayBeChanged(Path))
      return OnDisk;
    llvm::ErrorOr<llvm::vfs::Status> Own = Memory.status(resolve(Path));
    return Own ? llvm::vfs::Status::copyWithNewName(*Own, Path) : OnDisk;
  }

  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>>
  openFileForRead(const Twine &Path) override {
    if (mayBeChanged(Path))
      if (auto Own = Memory.openFileForRead(resolve(Path)))
        return llvm::vfs::File::getWithPath(std::move(Own), Path);
    return ProxyFileSystem::openFileForRead(Path);
  }

private:
  bool mayBeChanged(const Twine &Path) const {
    return Names.contains(llvm::sys::path::filename(Path.str()));
  }
  std::string resolve(const Twine &Path) const {
    SmallString<128> Full(Path.str());
    (void)makeAbsolute(Full);
    return resolvePath(Full);
  }

  llvm::vfs::InMemoryFileSystem Memory;
  llvm::StringSet<> Names;
};

} // namespace

Error porter::parse(StringRef Name, const Overlay &Files,
                    const CompileFlags &How, SourceUser Use) {
  auto Both = llvm::makeIntrusiveRefCnt<ChangedFileSystem>(Files);
  if (std::error_code EC = Both->setCurrentWorkingDirectory(How.Folder))
    return fileError(How.Folder, EC);
  auto Manager =
      llvm::makeIntrusiveRefCnt<FileManager>(FileSystemOptions(), Both);

  std::vector<std::string> Command = {How.Driver};
  llvm::append_range(Command, How.Flags);
  // Without carets, clang prints no count of errors behind our back.
  llvm::append_values(Command, "-fsyntax-only",
                      How.IsRelease ? "-DNDEBUG" : "-UNDEBUG", "-w",
                      "-fno-caret-diagnostics", "-xc++", resolvePath(Name));

  auto Errors = std::make_unique<CompileErrors>();
  llvm::raw_string_ostream OS(Errors->All);
  DiagnosticOptions Options;
  TextDiagnosticPrinter Printer(OS, Options);
  tooling::ToolInvocation Invocation(
      Command, std::make_unique<ReadAction>(Name, Use), Manager.get());
  Invocation.setDiagnosticConsumer(&Printer);
  if (Invocation.run() && Errors->getFirst().empty())
    return Error::success();
  return Error(std::move(Errors));
}

Error porter::checkCompiles(StringRef Name, const Overlay &Files,
                            const CompileFlags &How) {
  return parse(Name, Files, How, nullptr);
}
