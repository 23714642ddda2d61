// The mentions of a renamed function in files that clang has not read.

#ifndef PASSPORT_PORTER_CALLERS_H
#define PASSPORT_PORTER_CALLERS_H

#include "Porter/TextFile.h"
#include <map>

namespace passport::porter {

using RenameMap = std::map<std::string, std::string>;

/// A file with none of these has no mention.
std::vector<std::string> listCallerWords(const RenameMap &Renames);

/// Whether \p Text declares such a function outside LLVM's namespace.
bool declaresNamesake(llvm::StringRef Text, const RenameMap &Renames);

/// Strings stay as they are. With \p OnlyQualified, so does a name that has no
/// "llvm::".
llvm::Error renameWords(TextFile &File, const RenameMap &Renames,
                        bool OnlyQualified = false);

/// Those of \p Renames that \p Text still mentions.
RenameMap findLeftWords(llvm::StringRef Text, const RenameMap &Renames);

} // namespace passport::porter

#endif // PASSPORT_PORTER_CALLERS_H
