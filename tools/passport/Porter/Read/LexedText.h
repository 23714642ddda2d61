// C++ as clang's raw lexer sees it, with no preprocessor and no parser. That is
// all there is to know of code that #if leaves out, and of files that are not
// compiled. A comment is no token and a string is one, so nothing in either is
// taken for code.

#ifndef PASSPORT_PORTER_READ_LEXEDTEXT_H
#define PASSPORT_PORTER_READ_LEXEDTEXT_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringRef.h"
#include <vector>

namespace passport::porter {

using llvm::ArrayRef;
using llvm::StringRef;

/// Offsets in a text.
struct Span {
  size_t Begin = 0, End = 0;

  bool contains(size_t At) const { return Begin <= At && At < End; }
};

size_t startOfLine(StringRef Text, size_t At);
/// Just past the line's end.
size_t endOfLine(StringRef Text, size_t At);
/// \p S with its indentation and line end, if it has its lines to itself.
Span wholeLines(StringRef Text, Span S);
/// \p S with the line comments directly above it, and the one after it.
Span withComments(StringRef Text, Span S);

struct LexedText {
  /// \p Text must be followed by a null character.
  explicit LexedText(StringRef Text);

  StringRef textOf(Span S) const { return Text.slice(S.Begin, S.End); }
  /// Empty past either end.
  StringRef token(size_t Index) const {
    return Index < Tokens.size() ? textOf(Tokens[Index]) : "";
  }
  /// The index of the first token that starts at or after \p At.
  size_t tokenAt(size_t At) const;
  auto tokensIn(Span Part) const {
    return llvm::seq(tokenAt(Part.Begin), tokenAt(Part.End));
  }
  bool hasToken(Span Part, StringRef Word) const;
  /// The index of the bracket that closes the one at \p Open, or else of the
  /// last token.
  size_t findClose(size_t Open) const;
  /// The index of the first ";" or "{" from \p From on, or the number of
  /// tokens.
  size_t findEndOfHead(size_t From) const;
  /// The index of the first of these tokens, at each place that has them all.
  std::vector<size_t> find(ArrayRef<StringRef> Words) const;

  StringRef Text;
  std::vector<Span> Tokens;
};

} // namespace passport::porter

#endif // PASSPORT_PORTER_READ_LEXEDTEXT_H
