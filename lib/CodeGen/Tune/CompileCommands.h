// Modules for a corpus from a compile_commands.json. Each C or C++ entry is
// compiled as far as optimised bitcode, and its command does the rest, so that
// training repeats only code generation.

#ifndef PASSPORT_TUNE_COMPILECOMMANDS_H
#define PASSPORT_TUNE_COMPILECOMMANDS_H

#include "Tune/Clang.h"
#include "Tune/CorpusWriter.h"

namespace passport {

/// The modules of \p Build, which is the file or its folder; at least one.
/// \p Flags follow each entry's own. \p Note is told, on any thread, where a
/// module departs from the build.
llvm::Expected<std::vector<ModuleSource>>
readCompileCommands(llvm::StringRef Build, const Clang &Compiler,
                    llvm::ArrayRef<std::string> Flags,
                    const std::function<void(const llvm::Twine &)> &Note);

} // namespace passport

#endif // PASSPORT_TUNE_COMPILECOMMANDS_H
