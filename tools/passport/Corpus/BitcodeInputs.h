// Modules for a corpus from IR that exists: files, folders and other corpora.

#ifndef PASSPORT_CORPUS_BITCODEINPUTS_H
#define PASSPORT_CORPUS_BITCODEINPUTS_H

#include "Corpus/Corpus.h"
#include "Corpus/CorpusWriter.h"
#include "Process/Clang.h"

namespace passport {

/// The modules that \p Paths name; at least one for each. A search of a folder
/// leaves out \p Destination. \p Flags are for clang's driver.
llvm::Expected<std::vector<ModuleSource>>
findBitcode(llvm::ArrayRef<std::string> Paths, llvm::StringRef Destination,
            const Clang &Compiler, llvm::ArrayRef<std::string> Flags);

/// Reads and verifies the bitcode and the index, and returns the target triple.
llvm::Expected<std::string> verifyBitcode(const CorpusModule &M);

} // namespace passport

#endif // PASSPORT_CORPUS_BITCODEINPUTS_H
