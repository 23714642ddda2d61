#ifndef PASSPORT_SUPPORT_WORDS_H
#define PASSPORT_SUPPORT_WORDS_H

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/StringSaver.h"

namespace passport {

/// The words of a command line, quoted as in a response file.
inline std::vector<std::string> splitCommandLine(llvm::StringRef Text) {
  llvm::BumpPtrAllocator Memory;
  llvm::StringSaver Saver(Memory);
  llvm::SmallVector<const char *> Words;
  llvm::cl::TokenizeGNUCommandLine(Text, Saver, Words);
  return {Words.begin(), Words.end()};
}

} // namespace passport

#endif // PASSPORT_SUPPORT_WORDS_H
