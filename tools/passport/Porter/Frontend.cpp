#include "Porter/Frontend.h"
#include "Porter/Source.h"
#include "Support/Files.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Frontend/TextDiagnosticPrinter.h"
#include "clang/Lex/PPCallbacks.h"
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

struct SkipRecorder : PPCallbacks {
  SkipRecorder(const SourceManager &SM, std::vector<Span> &Skipped)
      : SM(SM), Skipped(Skipped) {}

  void SourceRangeSkipped(SourceRange Range, SourceLocation) override {
    if (SM.isWrittenInMainFile(Range.getBegin()))
      Skipped.push_back({SM.getFileOffset(Range.getBegin()),
                         SM.getFileOffset(Range.getEnd())});
  }

  const SourceManager &SM;
  std::vector<Span> &Skipped;
};

struct Reader : ASTConsumer {
  Reader(CompilerInstance &CI, std::string Name,
         llvm::function_ref<void(Source &)> Use)
      : CI(CI), Name(std::move(Name)), Use(Use) {
    CI.getPreprocessor().addPPCallbacks(
        std::make_unique<SkipRecorder>(CI.getSourceManager(), Skipped));
  }

  bool shouldSkipFunctionBody(Decl *D) override {
    const SourceManager &SM = CI.getSourceManager();
    // A pass in a header is refused, but what it waits for is still read.
    return !SM.isWrittenInMainFile(SM.getExpansionLoc(D->getLocation())) &&
           nameOf(dyn_cast<NamedDecl>(D)) != "getAnalysisUsage";
  }

  void HandleTranslationUnit(ASTContext &Context) override {
    if (CI.getDiagnostics().hasErrorOccurred())
      return;
    std::vector<std::string> Folders;
    for (const auto &Entry : CI.getHeaderSearchOpts().UserEntries)
      if (Entry.Group != frontend::After || Folders.empty() ||
          llvm::none_of(Folders, [](const std::string &F) {
            return llvm::sys::fs::exists(F + "/llvm/Pass.h");
          })) {
        SmallString<128> Folder(Entry.Path);
        CI.getFileManager().makeAbsolutePath(Folder);
        Folders.emplace_back(Folder);
      }
    Source Parsed(Context, Name, Skipped, std::move(Folders));
    Use(Parsed);
  }

  CompilerInstance &CI;
  std::string Name;
  llvm::function_ref<void(Source &)> Use;
  std::vector<Span> Skipped;
};

struct ReadAction : ASTFrontendAction {
  ReadAction(StringRef Name, llvm::function_ref<void(Source &)> Use)
      : Name(Name), Use(Use) {}

protected:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &CI,
                                                 StringRef) override {
    CI.getFrontendOpts().SkipFunctionBodies = true;
    return std::make_unique<Reader>(CI, Name.str(), Use);
  }

  StringRef Name;
  llvm::function_ref<void(Source &)> Use;
};

/// Most of the time goes to inline functions of system headers, which a port
/// cannot break unless they are templates.
struct CheckAction : ASTFrontendAction {
  struct Skipper : ASTConsumer {
    explicit Skipper(const SourceManager &SM) : SM(SM) {}
    bool shouldSkipFunctionBody(Decl *D) override {
      return !D->isTemplated() && !D->isImplicit() &&
             SM.isInSystemHeader(D->getLocation()) &&
             !(D->getAsFunction() &&
               D->getAsFunction()->isTemplateInstantiation());
    }
    const SourceManager &SM;
  };

protected:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &CI,
                                                 StringRef) override {
    CI.getFrontendOpts().SkipFunctionBodies = true;
    return std::make_unique<Skipper>(CI.getSourceManager());
  }
};

struct Collector : TextDiagnosticPrinter {
  using TextDiagnosticPrinter::TextDiagnosticPrinter;

  void HandleDiagnostic(DiagnosticsEngine::Level Level,
                        const Diagnostic &Info) override {
    if (Level >= DiagnosticsEngine::Error && First.empty())
      Info.FormatDiagnostic(First);
    TextDiagnosticPrinter::HandleDiagnostic(Level, Info);
  }

  SmallString<128> First;
};

/// The disk, but for some files, by whichever name the compiler comes to them.
class ChangedFileSystem final : public llvm::vfs::ProxyFileSystem {
public:
  explicit ChangedFileSystem(ArrayRef<TextFile> Files)
      : ProxyFileSystem(llvm::vfs::createPhysicalFileSystem()) {
    for (const TextFile &File : Files) {
      Memory.addFile(File.Path, 0,
                     llvm::MemoryBuffer::getMemBufferCopy(File.Text));
      Names.insert(llvm::sys::path::filename(File.Path));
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

static Error run(std::unique_ptr<FrontendAction> Action,
                 ArrayRef<TextFile> Files, const CompileFlags &How) {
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
                      "-fno-caret-diagnostics", "-xc++", Files.front().Path);

  auto Errors = std::make_unique<CompileErrors>();
  llvm::raw_string_ostream OS(Errors->All);
  DiagnosticOptions Options;
  Collector Printer(OS, Options);
  tooling::ToolInvocation Invocation(Command, std::move(Action), Manager.get());
  Invocation.setDiagnosticConsumer(&Printer);
  if (Invocation.run() && Printer.First.empty())
    return Error::success();
  Errors->First = Printer.First.str();
  return Error(std::move(Errors));
}

Error porter::parse(ArrayRef<TextFile> Files, StringRef Name,
                    const CompileFlags &How,
                    llvm::function_ref<Error(Source &)> Use) {
  Error Result = Error::success();
  auto Keep = [&](Source &S) {
    Result = llvm::joinErrors(std::move(Result), Use(S));
  };
  Error Failure = run(std::make_unique<ReadAction>(Name, Keep), Files, How);
  return llvm::joinErrors(std::move(Failure), std::move(Result));
}

Error porter::checkCompiles(ArrayRef<TextFile> Files, const CompileFlags &How) {
  return run(std::make_unique<CheckAction>(), Files, How);
}
