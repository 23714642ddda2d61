// A text with some edits, each in terms of the original. They are clang's
// Replacements, which may not overlap. A port's edits do nest, as when a class
// is renamed within a method that is removed, and then the outer one counts.

#ifndef PASSPORT_PORTER_WRITE_DRAFT_H
#define PASSPORT_PORTER_WRITE_DRAFT_H

#include "Porter/Read/LexedText.h"
#include "clang/Tooling/Core/Replacement.h"

namespace passport::porter {

class Draft {
public:
  explicit Draft(StringRef Text) : Text(Text) {}

  /// Of two edits of one span, the later counts; insertions follow each other.
  void replace(Span Old, StringRef New);
  void insert(size_t At, StringRef New) {
    if (!New.empty())
      replace({At, At}, New);
  }
  /// Takes the lines with it, if nothing else is on them.
  void remove(Span Old) { replace(wholeLines(Text, Old), ""); }

  /// The edited text of \p Part. \p Changed gets the new parts of the result.
  std::string textOf(Span Part, std::vector<Span> *Changed = nullptr) const;
  std::string str() const { return textOf({0, Text.size()}); }

  StringRef Text;
  /// Where an edit was lost, as it starts inside another and ends beyond it.
  std::optional<size_t> Conflict;

private:
  clang::tooling::Replacements Edits;
};

} // namespace passport::porter

#endif // PASSPORT_PORTER_WRITE_DRAFT_H
