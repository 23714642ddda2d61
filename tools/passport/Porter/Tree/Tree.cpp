// Which tree a file is in, and which files the tree has.

#include "Porter/Tree/Tree.h"
#include "Support/Files.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace passport;
using namespace passport::porter;
namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

constexpr StringRef CodeExtensions[] = {
    ".c++", ".cc",  ".cpp", ".cppm", ".cu",  ".cxx", ".def", ".h",   ".h++",
    ".hh",  ".hpp", ".hxx", ".in",   ".inc", ".inl", ".ipp", ".ixx", ".mm",
    ".tcc", ".td",  ".c",   ".cp",   ".hip", ".tpp", ".txx", ".cuh"};

bool porter::isUnder(StringRef Path, StringRef Folder) {
  return Path.consume_front(Folder.rtrim('/')) && Path.starts_with('/');
}

/// Whether \p Folder has one of LLVM's pass registries.
static bool isTree(StringRef Folder) {
  return fs::exists(Folder + MachineRegistry) ||
         fs::exists(Folder + IRRegistry);
}

static bool isBuild(StringRef Folder) {
  return fs::exists(Folder + "/CMakeCache.txt") &&
         !fs::exists(Folder + "/CMakeLists.txt");
}

static std::string findPrefix(StringRef TargetFolder, StringRef Target) {
  std::vector<std::string> Found;
  std::error_code EC;
  for (fs::directory_iterator Entry(TargetFolder, EC), End; !EC && Entry != End;
       Entry.increment(EC))
    if (StringRef Name = path::filename(Entry->path());
        Name.consume_back("TargetMachine.h"))
      Found.emplace_back(Name);
  return Found.size() == 1 ? Found.front() : Target.str();
}

std::optional<Tree> Tree::findByFlags(StringRef Folder, const CompileFlags &How,
                                      ChangeSet &Changes) {
  for (StringRef Word : How.Flags) {
    if (!Word.consume_front("-I"))
      Word.consume_front("-isystem");
    std::string Headers = resolvePath(makeAbsolute(Word, How.Folder));
    StringRef Root = path::parent_path(Headers);
    if (path::filename(Headers) != "include" || !isTree(Root) ||
        !fs::is_directory(Root + "/lib/CodeGen"))
      continue;
    Tree Found(Changes);
    Found.Root = Root;
    Found.Outside = resolvePath(Folder);
    Found.TargetFolder = Found.Outside + "/";
    Found.Target = Found.Prefix =
        findPrefix(Folder, path::filename(resolvePath(Folder)));
    return Found;
  }
  return std::nullopt;
}

std::optional<Tree> Tree::find(StringRef SourcePath, ChangeSet &Changes,
                               const Tree *Backend) {
  // A backend may be a link into the tree, so the user's name for it comes
  // first.
  SmallString<128> Named(makeAbsolute(SourcePath));
  path::remove_dots(Named, /*remove_dot_dot=*/true);
  std::string Real = resolvePath(SourcePath);
  if (Backend && isUnder(Real, resolvePath(Backend->TargetFolder))) {
    Tree Found = *Backend;
    Found.Changes = &Changes;
    Found.SourcePath = Real;
    Found.SourceStem = path::stem(Real);
    return Found;
  }
  for (StringRef Path : {Named.str(), StringRef(Real)}) {
    if (resolvePath(Path) != Real)
      continue;
    for (StringRef Root = path::parent_path(Path); Root.size() > 1;
         Root = path::parent_path(Root)) {
      StringRef Rest = Path.drop_front(Root.size());
      if (!Rest.consume_front("/lib/") || !isTree(Root))
        continue;
      Tree Found(Changes);
      Found.SourcePath = Real;
      Found.Root = resolvePath(Root);
      Found.Outside = Backend ? Backend->Outside : "";
      Found.SourceStem = Rest.rsplit('.').first;
      if (Rest.consume_front("Target/") && Rest.contains('/')) {
        Found.Target = Rest.split('/').first;
        Found.TargetFolder = Found.Root + "/lib/Target/" + Found.Target + "/";
        Found.Prefix = findPrefix(Found.TargetFolder, Found.Target);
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
                : path::parent_path(resolvePath(SourcePath)).str();
}

/// Build folders and other trees are left out. Hidden files are not the tree's
/// own, nor are those that a link leads to outside it, unless that is a link to
/// a backend.
void Tree::walk(StringRef Folder, bool IsOwn,
                function_ref<void(StringRef Path, bool IsOwn)> Visit) const {
  bool HoldsBackends = Folder == Root + "/lib/Target";
  std::error_code EC;
  for (fs::directory_iterator Entry(Folder, EC, /*follow_symlinks=*/false), End;
       !EC && Entry != End; Entry.increment(EC)) {
    const std::string &Path = Entry->path();
    bool IsLink = Entry->type() == fs::file_type::symlink_file;
    bool IsHidden = path::filename(Path).starts_with('.');
    if (path::filename(Path) == ".git")
      continue;
    if (Entry->type() == fs::file_type::regular_file ||
        (IsLink && fs::is_regular_file(Path))) {
      Visit(Path, IsOwn && !IsHidden &&
                      (!IsLink || isUnder(resolvePath(Path), Root)));
    } else if (fs::is_directory(Path) && !isBuild(Path) && !isTree(Path)) {
      // One link is followed on a path, and none back to the tree.
      bool Leaves = IsLink && !HoldsBackends;
      if (Leaves && (!IsOwn || isUnder(resolvePath(Path), Root) ||
                     isUnder(Root, resolvePath(Path))))
        continue;
      // A checkout beside the tree is a repository of its own.
      bool IsApart = Leaves || IsHidden ||
                     (!isUnder(Path, Root) && fs::exists(Path + "/.git"));
      walk(Path, IsOwn && !IsApart, Visit);
    }
  }
  if (IsOwn && EC != std::errc::no_such_file_or_directory)
    Changes->check(fileError(Folder, EC));
}

std::map<std::string, bool> Tree::search(ArrayRef<std::string> Words,
                                         StringRef Folder,
                                         StringRef Extension) const {
  std::map<std::string, bool> Found;
  auto IsWanted = [&](StringRef Path) {
    std::string Kind = path::extension(Path).lower();
    return Folder.empty() ? is_contained(CodeExtensions, Kind)
                          : Kind == Extension;
  };
  auto HasWord = [&](StringRef Text) {
    return any_of(Words, [&](StringRef Word) { return Text.contains(Word); });
  };
  auto Look = [&](StringRef Path, bool IsOwn) {
    if (!IsWanted(Path))
      return;
    auto Bytes =
        MemoryBuffer::getFile(Path, false, /*RequiresNullTerminator=*/false);
    if (!Bytes && IsOwn)
      Changes->check(fileError(Path, Bytes.getError()));
    if (Bytes && HasWord((*Bytes)->getBuffer()))
      Found[resolvePath(Path)] |= IsOwn;
  };
  if (Words.empty())
    return Found;
  walk(Folder.empty() ? StringRef(Root) : Folder, /*IsOwn=*/true, Look);
  if ((Folder.empty() || Folder == Root + "/lib/Target") && !Outside.empty())
    walk(Outside, /*IsOwn=*/true, Look);
  for (const TextFile &File : Changes->getFiles())
    if (File.getBytes() != File.Original && IsWanted(File.Path) &&
        (Folder.empty() || isUnder(File.Path, resolvePath(Folder))) &&
        HasWord(File.Text))
      Found[File.Path] = true;
  StringRef Top = Root;
  while (Top.size() > 1 && !fs::exists(Top + "/.git"))
    Top = isBuild(path::parent_path(Top)) ? "" : path::parent_path(Top);
  // With no repository, the neighbours of a tree called "llvm" are only read.
  if (bool InGit = Top.size() > 1; Folder.empty() && Top != Root &&
                                   (InGit || path::filename(Root) == "llvm"))
    walk(InGit ? Top : path::parent_path(Root), InGit, Look);
  return Found;
}
