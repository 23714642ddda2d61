// An LLVM source tree, and the changes that a port makes in it beyond the
// pass's own file. Nothing here writes to the disk.

#ifndef PASSPORT_PORTER_TREE_H
#define PASSPORT_PORTER_TREE_H

#include "Porter/HeaderClass.h"
#include "Porter/Rendering.h"

namespace passport::porter {

class Tree {
public:
  /// Nothing if the file is in no tree.
  static std::optional<Tree> find(StringRef SourcePath);

  /// LLVM's pipeline builder may already use a name, for a dummy pass.
  std::string findName(const PortedPass &P);

  /// Takes a class out of the tree's header, if only \p SourcePath uses it.
  Expected<bool> vacate(const HeaderClass &Moved, StringRef SourcePath);

  /// Puts the new classes in a header, and includes that in \p Source.
  Error declare(const Rendering &Port, TextFile &Source);
  /// Enters the passes in the registry, and renames functions in all callers.
  Error connect(const Rendering &Port, std::vector<std::string> &Notes);

  std::vector<TextFile> getChangedFiles() const;

  std::string Root;

private:
  Expected<TextFile *> open(const llvm::Twine &Path);
  std::vector<std::string> getRegistries(Unit On) const;
  Error enter(const PortedPass &P, StringRef Registry);
  Error includeWhereUsed(const PortedPass &P);
  Error renameCallers(const Rendering &Port, std::vector<std::string> &Notes);
  /// Those that have one of \p Words; with no \p Folder, in the whole
  /// repository.
  Error forEachFile(StringRef Folder, llvm::ArrayRef<StringRef> Extensions,
                    llvm::ArrayRef<std::string> Words,
                    llvm::function_ref<Error(TextFile &, bool IsOwn)> Visit);

  /// The target's name and folder, for a pass in one.
  std::string Target, TargetFolder;
  /// The source's path from "lib", less its extension.
  std::string SourceStem;
  /// The header of the new classes, as #include names it.
  std::string Header;
  std::map<std::string, TextFile> Files;
};

/// The folder of the tree that the file is in, or else its own.
std::string findRoot(StringRef SourcePath);

} // namespace passport::porter

#endif // PASSPORT_PORTER_TREE_H
