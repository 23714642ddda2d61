#ifndef PASSPORT_SUPPORT_WORDS_H
#define PASSPORT_SUPPORT_WORDS_H

#include "llvm/ADT/StringExtras.h"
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

/// A line that a POSIX shell takes for these very words.
inline std::string joinForShell(llvm::ArrayRef<std::string> Words) {
  auto Quote = [](llvm::StringRef Word) {
    bool IsPlain = !Word.empty() && llvm::all_of(Word, [](char C) {
      return llvm::isAlnum(C) || llvm::StringRef("+,-./:=@_").contains(C);
    });
    return IsPlain ? Word.str()
                   : "'" + llvm::join(llvm::split(Word, '\''), R"('\'')") + "'";
  };
  return llvm::join(llvm::map_range(Words, Quote), " ");
}

} // namespace passport

#endif // PASSPORT_SUPPORT_WORDS_H
