// A pass whose class is in a header that no other file needs it from. The class
// moves into the source, and is ported there.

#ifndef PASSPORT_PORTER_HEADERCLASS_H
#define PASSPORT_PORTER_HEADERCLASS_H

#include "Porter/LegacyPass.h"
#include "Porter/TextFile.h"

namespace passport::porter {

struct HeaderClass {
  std::string Name;
  /// The header as the compiler read it, and the source, after the move.
  TextFile Header;
  std::string SourceText;

  /// Nothing if the rest of the header needs the class.
  static std::optional<HeaderClass> move(const Source &S, const LegacyPass &P);
};

/// Whether the code of \p Text, outside comments and strings, has \p Name.
bool hasIdentifier(const std::string &Text, StringRef Name);

} // namespace passport::porter

#endif // PASSPORT_PORTER_HEADERCLASS_H
