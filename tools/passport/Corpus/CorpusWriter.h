// Adds modules to a corpus. All of them are made before the first is moved into
// place, and the description is written last, so bad input changes nothing.

#ifndef PASSPORT_CORPUS_CORPUSWRITER_H
#define PASSPORT_CORPUS_CORPUSWRITER_H

#include "Corpus/Clang.h"
#include "Corpus/Corpus.h"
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

// Modules for a corpus from IR that exists: files, folders and other corpora.

/// The modules that \p Paths name; at least one for each. A search of a folder
/// leaves out \p Destination. \p Flags are for clang's driver.
llvm::Expected<std::vector<ModuleSource>>
findBitcode(llvm::ArrayRef<std::string> Paths, llvm::StringRef Destination,
            const Clang &Compiler, llvm::ArrayRef<std::string> Flags);

/// Reads and verifies the bitcode and the index, and returns the target triple.
llvm::Expected<std::string> verifyBitcode(const CorpusModule &M);

// Modules for a corpus from a compile_commands.json. Each C or C++ entry is
// compiled as far as optimised bitcode, and its command does the rest, so that
// training repeats only code generation.

/// The modules of \p Build, which is the file or its folder; at least one.
/// \p Flags follow each entry's own. \p Note is told, on any thread, where a
/// module departs from the build.
llvm::Expected<std::vector<ModuleSource>>
readCompileCommands(llvm::StringRef Build, const Clang &Compiler,
                    llvm::ArrayRef<std::string> Flags,
                    const std::function<void(const llvm::Twine &)> &Note);

} // namespace passport

#endif // PASSPORT_CORPUS_CORPUSWRITER_H
