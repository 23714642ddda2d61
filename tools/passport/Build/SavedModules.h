#ifndef PASSPORT_BUILD_SAVEDMODULES_H
#define PASSPORT_BUILD_SAVEDMODULES_H

#include "Corpus/CorpusWriter.h"
#include "Support/BuildRecord.h"

namespace passport::tool {

/// The modules that a build's compilers saved in \p Folder, each once, and
/// named for their sources whatever order they came in.
std::vector<ModuleSource> listSavedModules(llvm::ArrayRef<BuildRecord> Records,
                                           llvm::StringRef Folder);

} // namespace passport::tool

#endif // PASSPORT_BUILD_SAVEDMODULES_H
