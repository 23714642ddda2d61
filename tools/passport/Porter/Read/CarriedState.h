// A legacy pass is one object for all functions, and LLVM's ports make a new
// Impl for each. That is right only if no member takes a value from one
// function to the next.

#ifndef PASSPORT_PORTER_READ_CARRIEDSTATE_H
#define PASSPORT_PORTER_READ_CARRIEDSTATE_H

#include "Porter/Read/LegacyPass.h"

namespace passport::porter {

/// The members that may be read before they are reset, and that may be left
/// changed. When in doubt it names a member, which costs only neatness.
std::vector<const clang::FieldDecl *> findCarriedState(const Source &S,
                                                       const LegacyPass &P);

} // namespace passport::porter

#endif // PASSPORT_PORTER_READ_CARRIEDSTATE_H
