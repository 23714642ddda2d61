// Modules for a corpus from a compile_commands.json. Each C or C++ entry is
// compiled as far as optimised bitcode, and its command does the rest, so that
// training repeats only code generation.

#ifndef PASSPORT_CORPUS_COMPILECOMMANDS_H
#define PASSPORT_CORPUS_COMPILECOMMANDS_H

#include "Corpus/CorpusWriter.h"
#include "Process/Clang.h"

namespace passport {

/// The modules of \p Build, which is the file or its folder; at least one.
/// \p Flags follow each entry's own. \p Note is told, on any thread, where a
/// module departs from the build.
llvm::Expected<std::vector<ModuleSource>>
readCompileCommands(llvm::StringRef Build, const Clang &Compiler,
                    llvm::ArrayRef<std::string> Flags,
                    const std::function<void(const llvm::Twine &)> &Note);

} // namespace passport

#endif // PASSPORT_CORPUS_COMPILECOMMANDS_H
