// Nothing is known of code that the preprocessor leaves out, but its words.

#ifndef PASSPORT_PORTER_READ_HIDDENCODE_H
#define PASSPORT_PORTER_READ_HIDDENCODE_H

#include "Porter/Read/LegacyPass.h"

namespace passport::porter {

/// Refuses a pass whose hidden code would have to change.
Error checkHiddenCode(const Source &S, const LegacyPass &P);

/// A member that the pass's methods reach from any branch of an #if; or null.
const clang::FieldDecl *findConditionalMember(const Source &S,
                                              const LegacyPass &P);

/// Whether the class has, or may have, members that were not read.
bool hasHiddenMembers(const Source &S, const LegacyPass &P);

/// A note for each part of the file that was not read.
std::vector<std::string> describeHiddenCode(const Source &S);

} // namespace passport::porter

#endif // PASSPORT_PORTER_READ_HIDDENCODE_H
