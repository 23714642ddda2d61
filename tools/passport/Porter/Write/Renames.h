// One class becomes several, and each mention of it goes to one of them. The
// functions that are named after it are renamed too, in files that clang has
// only lexed.

#ifndef PASSPORT_PORTER_WRITE_RENAMES_H
#define PASSPORT_PORTER_WRITE_RENAMES_H

#include "Porter/Write/Rendering.h"

namespace passport::porter {

/// What speaks of the algorithm gets \p Impl, and the rest \p Legacy. An empty
/// \p Impl leaves all to \p Legacy.
void renameClass(const LegacyPass &P, StringRef Impl, StringRef Legacy,
                 Rendering &Out);

/// INITIALIZE_PASS names its function after the class. In a tree, the function
/// that creates the pass is renamed too, and its new name is returned.
std::string renameFunctions(const LegacyPass &P, StringRef Legacy,
                            Rendering &Out);

/// A whole word that is the old name of a function.
struct Mention {
  Span Word;
  StringRef Old, New;
  enum { InCode, InComment, InString } Is;
  /// The index of its token, if it is in code.
  size_t Token;
  /// Another pass calls an initializer by a macro, which is given only the
  /// class.
  bool IsPasted;
};

/// A file with none of these has no mention.
std::vector<std::string> listWords(const RenameMap &Renames);
std::vector<Mention> findMentions(const LexedText &Code,
                                  const RenameMap &Renames);
/// Strings stay as they are. With \p OnlyQualified, so does a name that has no
/// "llvm::".
void renameMentions(const LexedText &Code, const RenameMap &Renames,
                    Draft &Edits, bool OnlyQualified = false);

} // namespace passport::porter

#endif // PASSPORT_PORTER_WRITE_RENAMES_H
