// A port runs three kinds of code at other times than the legacy pass did. Each
// question here is whether that could be noticed, and a doubt counts as a yes.

#ifndef PASSPORT_PORTER_READ_EFFECTS_H
#define PASSPORT_PORTER_READ_EFFECTS_H

#include "Porter/Read/LegacyPass.h"

namespace passport::porter {

/// The text to remove, if \p Skip, a call of skipFunction, serves only to
/// return before the pass has done anything. The new manager then does that for
/// the pass. Members count as something done if they are \p Kept.
std::optional<Span> findSkipGuard(const Source &S, const LegacyPass &P,
                                  const clang::Expr &Skip, bool Kept);

/// Whether running \p Node, a part of a constructor, again for each function
/// could be noticed, or give another value.
bool dependsOnRepeating(const Source &S, const clang::Stmt *Node);

/// The first thing in doInitialization or doFinalization that could tell when
/// it ran, or null.
const clang::Stmt *findHookEffect(const Source &S,
                                  const clang::CXXMethodDecl &Hook);

/// What an assignment, `++` or `--` changes; null for any other node.
const clang::Expr *findAssigned(const clang::Stmt &Node);

} // namespace passport::porter

#endif // PASSPORT_PORTER_READ_EFFECTS_H
