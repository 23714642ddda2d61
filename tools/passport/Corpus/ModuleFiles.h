// Finds the modules that users name by file or by folder.

#ifndef PASSPORT_CORPUS_MODULEFILES_H
#define PASSPORT_CORPUS_MODULEFILES_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace passport::tool {

/// The modules that \p Paths name: files, and the .ll, .bc and .mir files under
/// folders, in sorted order. \p WithSources adds C and C++ files.
llvm::Expected<std::vector<std::string>>
findInputs(llvm::ArrayRef<std::string> Paths, bool WithSources = false);

struct ModuleFile {
  std::string Path;
  /// For llc, if -passport-save wrote the module.
  std::vector<std::string> Flags;
};

/// The file, or the modules in the folder that are yet to be compiled.
llvm::Expected<std::vector<ModuleFile>> findModules(const std::string &Path);

} // namespace passport::tool

#endif // PASSPORT_CORPUS_MODULEFILES_H
