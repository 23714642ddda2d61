// Changes to a text, each in terms of the original, so that they can be made in
// any order.

#ifndef PASSPORT_PORTER_EDITS_H
#define PASSPORT_PORTER_EDITS_H

#include "llvm/ADT/StringRef.h"
#include <optional>
#include <string>
#include <vector>

namespace passport::porter {

struct Span {
  size_t Begin = 0, End = 0;

  bool contains(size_t At) const { return Begin <= At && At < End; }
};

size_t startOfLine(llvm::StringRef Text, size_t At);
/// Just past the line's end.
size_t endOfLine(llvm::StringRef Text, size_t At);
/// \p S with its indentation and line end, if it has its lines to itself.
Span wholeLines(llvm::StringRef Text, Span S);
/// \p S with the line comments directly above it, and the one after it.
Span withComments(llvm::StringRef Text, Span S);

class Edits {
public:
  explicit Edits(llvm::StringRef Text) : Text(Text) {}

  /// An edit inside a replaced span is dropped. Of two edits of one span, the
  /// later counts.
  void replace(Span S, std::string With);
  void insert(size_t At, std::string New) { replace({At, At}, std::move(New)); }
  /// Takes the lines with it, if nothing else is on them.
  void remove(Span S) { replace(wholeLines(Text, S), ""); }

  /// Where an edit starts inside another and ends beyond it, if one does.
  std::optional<size_t> findOverlap() const;

  /// The edited text of \p Part. \p Changed gets the new parts of the result.
  std::string apply(Span Part, std::vector<Span> *Changed = nullptr) const;

private:
  struct Edit {
    Span Old;
    std::string New;
    size_t Order;
  };

  llvm::StringRef Text;
  std::vector<Edit> List;
  size_t Count = 0;
};

} // namespace passport::porter

#endif // PASSPORT_PORTER_EDITS_H
