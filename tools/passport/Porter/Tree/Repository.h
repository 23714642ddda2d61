// The files that may call what a port renames: the tree's, and those of the
// projects beside it.

#ifndef PASSPORT_PORTER_TREE_REPOSITORY_H
#define PASSPORT_PORTER_TREE_REPOSITORY_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

namespace passport::porter {

/// Both must be absolute.
bool isUnder(llvm::StringRef Path, llvm::StringRef Folder);

/// Whether \p Folder has one of LLVM's pass registries.
bool isTree(llvm::StringRef Folder);

/// Takes a file's path, and whether the port may change it.
using FileVisitor = llvm::function_ref<void(llvm::StringRef, bool IsOwn)>;

/// The files under \p Folder, which is in the tree at \p Root. Build folders
/// and other trees are left out. Hidden files are not its own, nor are those
/// that a link leads to outside the tree, unless it is a link to a backend.
llvm::Error visitFolder(llvm::StringRef Root, llvm::StringRef Folder,
                        FileVisitor Visit);

/// The tree's files, and those of the Git repository that it is in. With no
/// repository, the neighbours of a tree called "llvm" are visited, and are not
/// its own.
llvm::Error visitRepository(llvm::StringRef Root, FileVisitor Visit);

} // namespace passport::porter

#endif // PASSPORT_PORTER_TREE_REPOSITORY_H
