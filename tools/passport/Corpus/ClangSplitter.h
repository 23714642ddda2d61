// The one function of lib/passport/commands.so, which links clang's library.

#ifndef PASSPORT_CORPUS_CLANGSPLITTER_H
#define PASSPORT_CORPUS_CLANGSPLITTER_H

#include "llvm/ADT/StringRef.h"
#include <vector>

/// Splits an entry's "command" into words, as clang's compilation database
/// does. \p Why is left empty unless that fails.
extern "C" __attribute__((visibility("default"))) void
passportSplitCommand(llvm::StringRef Command, std::vector<std::string> &Words,
                     std::string &Why);

#endif // PASSPORT_CORPUS_CLANGSPLITTER_H
