// The commands that generate modules' code with the plugin loaded, and write no
// object. The Python package runs them.

#ifndef PASSPORT_CORPUS_MODULECOMMANDS_H
#define PASSPORT_CORPUS_MODULECOMMANDS_H

#include "Corpus/Corpus.h"
#include "Process/Llc.h"

namespace passport::tool {

/// Clang's arguments for \p M. The compiler's flags and then \p Options go to
/// LLVM.
std::vector<std::string>
getPluginArguments(const CorpusModule &M, const Llc &Compiler,
                   llvm::ArrayRef<std::string> Options);

/// Clang's for the modules of a corpus, and llc's for files and folders, as
/// docs/formats.md describes them.
llvm::Expected<llvm::json::Value>
listCommands(llvm::ArrayRef<std::string> Paths, const Llc &Compiler);

} // namespace passport::tool

#endif // PASSPORT_CORPUS_MODULECOMMANDS_H
