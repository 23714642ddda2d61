#include "Porter/Tree/Repository.h"
#include "Support/Files.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace passport;
using namespace passport::porter;
namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

bool porter::isUnder(StringRef Path, StringRef Folder) {
  return Path.consume_front(Folder.rtrim('/')) && Path.starts_with('/');
}

bool porter::isTree(StringRef Folder) {
  return fs::exists(Folder + "/include/llvm/Passes/MachinePassRegistry.def") ||
         fs::exists(Folder + "/lib/Passes/PassRegistry.def");
}

static bool isBuild(StringRef Folder) {
  return fs::exists(Folder + "/CMakeCache.txt") &&
         !fs::exists(Folder + "/CMakeLists.txt");
}

static Error walk(StringRef Root, StringRef Folder, bool IsOwn,
                  FileVisitor Visit) {
  bool HoldsBackends = Folder == Root.str() + "/lib/Target";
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
      if (Error E = walk(Root, Path, IsOwn && !IsApart, Visit))
        return E;
    }
  }
  return IsOwn ? fileError(Folder, EC) : Error::success();
}

Error porter::visitFolder(StringRef Root, StringRef Folder, FileVisitor Visit) {
  return fs::exists(Folder) ? walk(Root, Folder, /*IsOwn=*/true, Visit)
                            : Error::success();
}

Error porter::visitRepository(StringRef Root, FileVisitor Visit) {
  if (Error E = visitFolder(Root, Root, Visit))
    return E;
  for (StringRef Above = Root;
       Above.size() > 1 && (Above == Root || !isBuild(Above));
       Above = path::parent_path(Above))
    if (fs::exists(Above + "/.git"))
      return Above == Root ? Error::success()
                           : walk(Root, Above, /*IsOwn=*/true, Visit);
  return path::filename(Root) == "llvm"
             ? walk(Root, path::parent_path(Root), /*IsOwn=*/false, Visit)
             : Error::success();
}
