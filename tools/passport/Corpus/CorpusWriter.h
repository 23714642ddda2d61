// Adds modules to a corpus. All of them are made before the first is moved into
// place, and the description is written last, so bad input changes nothing.

#ifndef PASSPORT_CORPUS_CORPUSWRITER_H
#define PASSPORT_CORPUS_CORPUSWRITER_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <functional>

namespace passport {

struct ModuleContents {
  std::string Bitcode;
  /// Starts with -cc1, and names no input, output or index.
  std::vector<std::string> Command;
};

/// A module that is yet to be made.
struct ModuleSource {
  std::string Name;
  /// The file that it comes from, and that of its ThinLTO index if it has one.
  std::string Origin, ThinLTOIndex;
  /// Runs on any thread.
  std::function<llvm::Expected<ModuleContents>()> Make;
  /// Whether the build leaves its code generation to the linker.
  bool UsesLTO = false;
  /// Where the build runs its command, if it comes from one.
  std::string Folder = "";
  /// Whether the name's first folder is one that `--project` gave.
  bool IsInNamedProject = false;
};

struct CorpusCounts {
  size_t Written, Total;
};

/// So that a long build does not end in a corpus that cannot be written.
llvm::Error checkCorpusTakesModules(llvm::StringRef Folder);

/// Makes the corpus if there is none, and replaces modules of the same names.
/// One that crashes the compiler is reported and left out.
llvm::Expected<CorpusCounts> addToCorpus(llvm::StringRef Folder,
                                         llvm::ArrayRef<ModuleSource> Sources,
                                         unsigned Jobs);

} // namespace passport

#endif // PASSPORT_CORPUS_CORPUSWRITER_H
