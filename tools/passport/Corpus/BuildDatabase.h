// Reads a compile_commands.json as CMake, Meson, Ninja and Bear write it.

#ifndef PASSPORT_CORPUS_BUILDDATABASE_H
#define PASSPORT_CORPUS_BUILDDATABASE_H

#include "llvm/Support/Error.h"
#include <vector>

namespace passport {

struct BuildEntry {
  /// Both are absolute.
  std::string File, Folder;
  /// With response files expanded. Ninja's phony targets have none.
  std::vector<std::string> Words;

  bool operator<(const BuildEntry &Other) const {
    return std::tie(File, Folder, Words) <
           std::tie(Other.File, Other.Folder, Other.Words);
  }
};

/// \p IsWanted tells the files whose commands are needed. Others get no words,
/// so their response files need not exist.
llvm::Expected<std::vector<BuildEntry>>
readBuildDatabase(llvm::StringRef Path,
                  llvm::function_ref<bool(llvm::StringRef)> IsWanted);

} // namespace passport

#endif // PASSPORT_CORPUS_BUILDDATABASE_H
