#include "Corpus/CorpusWriter.h"
#include "Support/Files.h"
#include "absl/container/btree_map.h"
#include "llvm/AsmParser/Parser.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/CrashRecoveryContext.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SourceMgr.h"
#include <mutex>

using namespace llvm;
using namespace passport;
namespace fs = llvm::sys::fs;

namespace {

struct LoadedModule {
  std::string Bitcode, Triple;
  /// The driver's flags for what the module says of its code.
  std::vector<std::string> Flags;
};

/// Thousands of modules share a few commands, so each is asked for once.
class CommandCache {
public:
  explicit CommandCache(Clang Compiler) : Compiler(std::move(Compiler)) {}
  Expected<std::vector<std::string>> get(std::vector<std::string> Flags);

private:
  Clang Compiler;
  std::mutex Lock;
  absl::btree_map<std::vector<std::string>, std::vector<std::string>> Known;
};

struct Finder {
  std::shared_ptr<CommandCache> Commands;
  std::vector<std::string> Flags;
  StringRef Destination;
  std::vector<ModuleSource> Sources;

  void addModule(const CorpusModule &M);
  void addFile(StringRef Path, StringRef Relative);
  Error addCorpus(StringRef Folder, const Twine &Prefix);
  Error addFolder(StringRef Folder);
};

} // namespace

Expected<std::vector<std::string>>
CommandCache::get(std::vector<std::string> Flags) {
  append_values(Flags, "-x", "ir", "/dev/null");
  std::scoped_lock Guard(Lock);
  std::vector<std::string> &Command = Known[Flags];
  if (Command.empty()) {
    Expected<std::vector<std::string>> Full =
        Compiler.expand(Flags, "/dev/null");
    if (!Full)
      return Full.takeError();
    // These tell only of where the corpus was made.
    Command =
        dropFlags(ArrayRef(*Full).drop_back(3),
                  {"-main-file-name", "-resource-dir",
                   "-fdebug-compilation-dir=", "-fcoverage-compilation-dir="});
  }
  return Command;
}

static std::vector<std::string> getCodeGenFlags(const Module &M) {
  std::vector<std::string> Flags = {"-O2", "-Xclang", "-disable-llvm-passes"};
  const Triple &Target = M.getTargetTriple();
  // The driver respells some triples, such as Thumb's.
  if (!Target.empty())
    append_values(Flags, "--target=" + Target.str(), "-Xclang", "-triple",
                  "-Xclang", Target.str());

  bool Small = M.getPICLevel() == PICLevel::SmallPIC;
  if (Target.isOSWindows() || Target.isUEFI())
    ; // There is no choice, and the driver refuses one.
  else if (M.getPICLevel() == PICLevel::NotPIC)
    Flags.emplace_back("-fno-pic");
  else if (M.getPIELevel() != PIELevel::Default)
    Flags.emplace_back(Small ? "-fpie" : "-fPIE");
  else
    Flags.emplace_back(Small ? "-fpic" : "-fPIC");

  if (auto *ABI = dyn_cast_or_null<MDString>(M.getModuleFlag("target-abi")))
    Flags.push_back(("-mabi=" + ABI->getString()).str());
  static const std::string Models[] = {"tiny", "small", "kernel", "medium",
                                       "large"};
  if (std::optional<CodeModel::Model> Model = M.getCodeModel();
      Model && size_t(*Model) < std::size(Models))
    append_values(Flags, "-Xclang", "-mcmodel=" + Models[*Model]);
  return Flags;
}

static Expected<std::unique_ptr<Module>>
parse(MemoryBufferRef File, bool IsText, LLVMContext &Context) {
  StringRef Bytes = File.getBuffer();
  if (Bytes.empty())
    return createStringError("the file is empty");
  if (IsText) {
    SMDiagnostic Why;
    if (std::unique_ptr<Module> M = parseAssembly(File, Why, Context))
      return M;
    return createStringError("line " + Twine(Why.getLineNo()) + ": " +
                             Why.getMessage());
  }
  if (Bytes.size() < 4 || !isBitcode(Bytes.bytes_begin(), Bytes.bytes_end()))
    return createStringError("the file is not bitcode");
  Expected<std::unique_ptr<Module>> M = parseBitcodeFile(File, Context);
  if (M)
    return M;
  return createStringError("the bitcode is cut short, damaged or too new: " +
                           toString(M.takeError()));
}

static Expected<LoadedModule> loadUnguarded(const CorpusModule &Input) {
  // ThinLTO leaves an empty index for a module that it has no use for.
  if (!Input.ThinLTOIndex.empty())
    if (Error E = getModuleSummaryIndexForFile(
                      Input.ThinLTOIndex, /*IgnoreEmptyThinLTOIndexFile=*/true)
                      .takeError())
      return fileError(Input.ThinLTOIndex,
                       "not a ThinLTO index: " + toString(std::move(E)));

  StringRef Path = Input.Bitcode;
  bool IsText = Path.ends_with(".ll");
  Expected<std::string> Bytes = IsText ? readText(Path) : readFile(Path);
  if (!Bytes)
    return Bytes.takeError();
  LLVMContext Context;
  std::unique_ptr<Module> M;
  if (Error E = parse({*Bytes, sys::path::filename(Path)}, IsText, Context)
                    .moveInto(M))
    return fileError(Path, std::move(E));
  std::string Faults;
  if (raw_string_ostream OS(Faults); verifyModule(*M, &OS))
    return fileError(Path,
                     "invalid IR: " + StringRef(Faults).split('\n').first);

  if (IsText) {
    Bytes->clear();
    raw_string_ostream OS(*Bytes);
    WriteBitcodeToFile(*M, OS, /*ShouldPreserveUseListOrder=*/true);
  }
  return LoadedModule{std::move(*Bytes), M->getTargetTriple().str(),
                      getCodeGenFlags(*M)};
}

/// LLVM's reader crashes on some damaged files.
static Expected<LoadedModule> load(const CorpusModule &Input) {
  CrashRecoveryContext::Enable();
  std::optional<Expected<LoadedModule>> Result;
  CrashRecoveryContext().RunSafely(
      [&] { Result.emplace(loadUnguarded(Input)); });
  if (Result)
    return std::move(*Result);
  return fileError(Input.Bitcode, "the file is damaged: LLVM cannot read it");
}

Expected<std::string> passport::verifyBitcode(const CorpusModule &M) {
  Expected<LoadedModule> Loaded = load(M);
  if (!Loaded)
    return Loaded.takeError();
  return std::move(Loaded->Triple);
}

void Finder::addModule(const CorpusModule &M) {
  auto Make = [M, Commands = Commands,
               Flags = Flags]() -> Expected<ModuleContents> {
    Expected<LoadedModule> Loaded = load(M);
    if (!Loaded)
      return Loaded.takeError();
    std::vector<std::string> Command =
        dropFlags(M.Command, {"-fthinlto-index="});
    if (Command.empty())
      Command = std::move(Loaded->Flags);
    append_range(Command, Flags);
    if (!isFrontendCommand(Command))
      if (Error E = Commands->get(Command).moveInto(Command))
        return fileError(M.Bitcode, std::move(E));
    return ModuleContents{std::move(Loaded->Bitcode), std::move(Command)};
  };
  Sources.push_back({M.Name, M.Bitcode, M.ThinLTOIndex, std::move(Make)});
}

void Finder::addFile(StringRef Path, StringRef Relative) {
  size_t Extension = sys::path::extension(Path).size();
  CorpusModule M;
  M.Name = Relative.drop_back(Extension);
  M.Bitcode = Path;
  std::string Index = (Path.drop_back(Extension) + ".thinlto.bc").str();
  if (fs::exists(Index))
    M.ThinLTOIndex = Index;
  addModule(M);
}

Error Finder::addCorpus(StringRef Folder, const Twine &Prefix) {
  Expected<Corpus> Other = Corpus::open(Folder);
  if (!Other)
    return Other.takeError();
  if (!Flags.empty() && isFrontendCommand(Other->Modules.front().Command))
    return fileError(Folder,
                     "a corpus keeps its own -cc1 commands, so it takes "
                     "no flags after --");
  for (CorpusModule &M : Other->Modules) {
    M.Name = (Prefix + M.Name).str();
    addModule(M);
    Sources.back().IsInNamedProject =
        M.IsInNamedProject && Prefix.isTriviallyEmpty();
  }
  return Error::success();
}

static bool isIndex(StringRef Path) { return Path.ends_with(".thinlto.bc"); }

Error Finder::addFolder(StringRef Folder) {
  size_t First = Sources.size();
  std::error_code EC;
  for (fs::recursive_directory_iterator Entry(Folder, EC, false), End;
       !EC && Entry != End; Entry.increment(EC)) {
    StringRef Path = Entry->path();
    StringRef Relative = Path.drop_front(Folder.size()).ltrim('/');
    if (!fs::is_directory(Path)) {
      if ((Path.ends_with(".bc") || Path.ends_with(".ll")) && !isIndex(Path))
        addFile(Path, Relative);
    } else if (fs::equivalent(Path, Destination)) {
      Entry.no_push();
    } else if (CorpusDescription::isIn(Path)) {
      Entry.no_push();
      if (Error E = addCorpus(Path, Relative + "/"))
        return E;
    }
  }
  if (!EC && Sources.size() == First)
    return fileError(Folder, "no .bc or .ll file is in this folder");
  sort(drop_begin(Sources, First),
       [](const auto &A, const auto &B) { return A.Origin < B.Origin; });
  return fileError(Folder, EC);
}

Expected<std::vector<ModuleSource>>
passport::findBitcode(ArrayRef<std::string> Paths, StringRef Destination,
                      const Clang &Compiler, ArrayRef<std::string> Flags) {
  Finder Found{
      std::make_shared<CommandCache>(Compiler), Flags, Destination, {}};
  for (StringRef Path : Paths) {
    if (fs::is_directory(Path)) {
      if (Error E = CorpusDescription::isIn(Path) ? Found.addCorpus(Path, "")
                                                  : Found.addFolder(Path))
        return E;
    } else if (!isIndex(Path)) {
      Found.addFile(Path, sys::path::filename(Path));
    } else if (!is_contained(Paths,
                             Path.rsplit(".thinlto").first.str() + ".bc")) {
      // *.bc names both a module and its index, which is fine.
      return fileError(Path, "this is a ThinLTO index; name its module");
    }
  }
  return std::move(Found.Sources);
}
