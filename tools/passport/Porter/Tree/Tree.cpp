#include "Porter/Tree/Tree.h"
#include "Porter/Tree/PassRegistryFile.h"
#include "Porter/Tree/Repository.h"
#include "Porter/Tree/TestTwins.h"
#include "Porter/Write/Renames.h"
#include "Support/Assert.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "clang/Basic/CharInfo.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace passport;
using namespace passport::porter;

constexpr StringLiteral MachineRegistry =
    "/include/llvm/Passes/MachinePassRegistry.def";
constexpr StringLiteral IRRegistry = "/lib/Passes/PassRegistry.def";
constexpr StringRef CodeExtensions[] = {
    ".c++", ".cc",  ".cpp", ".cppm", ".cu",  ".cxx", ".def", ".h",   ".h++",
    ".hh",  ".hpp", ".hxx", ".in",   ".inc", ".inl", ".ipp", ".ixx", ".mm",
    ".tcc", ".td",  ".c",   ".cp",   ".hip", ".tpp", ".txx", ".cuh"};

std::optional<Tree> Tree::find(StringRef SourcePath, ChangeSet &Changes) {
  // A backend may be a link into the tree, so the user's name for it comes
  // first.
  SmallString<128> Named(makeAbsolute(SourcePath));
  sys::path::remove_dots(Named, /*remove_dot_dot=*/true);
  std::string Real = resolvePath(SourcePath);
  for (StringRef Path : {Named.str(), StringRef(Real)}) {
    if (resolvePath(Path) != Real)
      continue;
    for (StringRef Root = sys::path::parent_path(Path); Root.size() > 1;
         Root = sys::path::parent_path(Root)) {
      StringRef Rest = Path.drop_front(Root.size());
      if (!Rest.consume_front("/lib/") || !isTree(Root))
        continue;
      Tree Found(Changes);
      Found.SourcePath = Real;
      Found.Root = resolvePath(Root);
      Found.SourceStem = Rest.rsplit('.').first;
      if (Rest.consume_front("Target/") && Rest.contains('/')) {
        Found.Target = Rest.split('/').first;
        Found.TargetFolder = Found.Root + "/lib/Target/" + Found.Target + "/";
      }
      return Found;
    }
  }
  return std::nullopt;
}

std::string porter::findRoot(StringRef SourcePath) {
  ChangeSet Unused;
  std::optional<Tree> Around = Tree::find(SourcePath, Unused);
  return Around ? Around->Root
                : sys::path::parent_path(resolvePath(SourcePath)).str();
}

std::map<std::string, bool> Tree::search(ArrayRef<std::string> Words,
                                         StringRef Folder,
                                         StringRef Extension) const {
  std::map<std::string, bool> Found;
  auto Look = [&](StringRef Path, bool IsOwn) {
    std::string Kind = sys::path::extension(Path).lower();
    if (Folder.empty() ? !is_contained(CodeExtensions, Kind)
                       : Kind != Extension)
      return;
    auto Bytes =
        MemoryBuffer::getFile(Path, false, /*RequiresNullTerminator=*/false);
    if (!Bytes && IsOwn)
      Changes->check(fileError(Path, Bytes.getError()));
    if (Bytes && any_of(Words, [&](StringRef Word) {
          return (*Bytes)->getBuffer().contains(Word);
        }))
      Found[resolvePath(Path)] |= IsOwn;
  };
  if (!Words.empty())
    Changes->check(Folder.empty() ? visitRepository(Root, Look)
                                  : visitFolder(Root, Folder, Look));
  return Found;
}

std::vector<std::string> Tree::getRegistries(Unit On) const {
  std::vector<std::string> Paths = {Root + MachineRegistry.str()};
  if (!Target.empty())
    Paths = {TargetFolder + Target + "PassRegistry.def"};
  else if (On == Unit::Function)
    Paths.push_back(Root + IRRegistry.str());
  erase_if(Paths, [](const std::string &P) { return !sys::fs::exists(P); });
  return Paths;
}

std::string Tree::findName(const PortedPass &P) const {
  std::string Usual =
      (StringRef(P.NewClass).starts_with(Target) ? "" : Target) + P.NewClass;
  for (const std::string &Path : getRegistries(Unit::MachineFunction)) {
    StringRef Dummy = findDummy(LexedText(Changes->open(Path).Text), P.Argument,
                                {Usual, P.OldClass});
    // The dummy stays until a person registers the pass.
    if (!Dummy.empty() && P.canBeRegistered())
      return Dummy.str();
    if (Dummy == Usual)
      return StringRef(Usual).rsplit("Pass").first.str() + "NewPMPass";
  }
  return Usual;
}

/// Whether it declares such a function, and has nothing in LLVM's namespace.
static bool declaresNamesake(const LexedText &Code, const RenameMap &Renames) {
  return Code.find({"namespace", "llvm", "{"}).empty() &&
         any_of(findMentions(Code, Renames), [&](const Mention &M) {
           StringRef Before = Code.token(M.Token - 1);
           return M.Is == Mention::InCode && Code.token(M.Token + 1) == "(" &&
                  Before != "return" &&
                  (clang::isValidAsciiIdentifier(Before) ||
                   is_contained({"*", ">", ">>"}, Before));
         });
}

void Tree::renameCallers(const RenameMap &Renames) const {
  std::map<std::string, bool> Found = search(listWords(Renames));
  // A project beside the tree may have a function of the same name.
  bool HasNamesake = any_of(make_first_range(Found), [&](StringRef Path) {
    return !isUnder(Path, Root) &&
           declaresNamesake(LexedText(Changes->open(Path).Text), Renames);
  });
  for (const auto &[Path, IsOwn] : Found) {
    const std::string &Text = Changes->open(Path).Text;
    Draft Edits(Text);
    if (IsOwn)
      renameMentions(LexedText(Text), Renames, Edits,
                     HasNamesake && !isUnder(Path, Root));
    Changes->edit(Path, Edits);
    RenameMap Left;
    for (const Mention &M : findMentions(LexedText(Text), Renames))
      if (Left.emplace(M.Old, M.New).second)
        Changes->Notes.push_back((quote(Path) + " still has " + M.Old +
                                  "; if it means this pass's, make that " +
                                  M.New)
                                     .str());
  }
}

void Tree::enter(const PortedPass &P, StringRef Path) const {
  std::string &Text = Changes->open(Path).Text;
  LexedText Registry(Text);
  // IR passes are in the machine registry only if the pipeline builder adds
  // them.
  StringRef Class = P.NewClass;
  if (P.On == Unit::Function && Path.ends_with(MachineRegistry) &&
      findDummy(Registry, P.Argument, Class).empty())
    return;
  StringRef Machine = Target.empty() ? "*TM" : "*this";
  Text = addEntry(Registry,
                  P.On == Unit::Function ? "FUNCTION_PASS"
                                         : "MACHINE_FUNCTION_PASS",
                  P.Argument, Class, P.TakesTarget ? Machine : "");
}

void Tree::includeWhereUsed(const PortedPass &P) const {
  if (!Target.empty()) {
    for (const auto &[Path, IsOwn] :
         search(Target + "PassRegistry.def\"",
                StringRef(TargetFolder).drop_back(), ".cpp"))
      Changes->include(Path, Header);
    return;
  }
  if (std::string Path = Root + "/lib/Passes/PassBuilder.cpp";
      sys::fs::exists(Path))
    Changes->include(Path, Header);
  if (std::string Path = Root + "/include/llvm/Passes/CodeGenPassBuilder.h";
      sys::fs::exists(Path) &&
      !LexedText(Changes->open(Path).Text).find({P.NewClass, "("}).empty())
    Changes->include(Path, Header);
}

void Tree::connect(const PortedSource &Port) const {
  PASSPORT_ASSERT(!Header.empty() && "the classes are declared first");
  renameCallers(Port.Renames);
  for (const PortedPass &P : Port.Passes) {
    std::vector<std::string> Registries = getRegistries(P.On);
    if (Registries.empty() || !P.canBeRegistered()) {
      Changes->Notes.push_back(
          P.NewClass + " is in no registry, so -passes= does not know it: " +
          (Registries.empty() ? "there is no " + Target + "PassRegistry.def"
                              : "its constructor needs arguments"));
      continue;
    }
    for (const std::string &Registry : Registries)
      enter(P, Registry);
    includeWhereUsed(P);
    if (P.On != Unit::MachineFunction)
      continue;
    unsigned Twins = 0;
    for (const auto &[Path, IsOwn] : search(P.Argument, Root + "/test", ".mir"))
      if (IsOwn)
        Twins +=
            addTestTwins(Changes->open(Path).Text, P.Argument, P.NeedsProfile);
    if (Twins)
      Changes->Notes.push_back(
          "the tests have " + countOf(Twins, "new RUN line") + " for " +
          quote(P.Argument) + "; run them once the tree is built");
  }
}
