// A legacy pass is one object for all functions, and LLVM's ports make a new
// Impl for each. That is right only if no member takes a value from one
// function to the next. A doubt counts as a write, and never as a reset.

#ifndef PASSPORT_PORTER_READ_MEMBERS_H
#define PASSPORT_PORTER_READ_MEMBERS_H

#include "Porter/Read/LegacyPass.h"

namespace passport::porter {

/// The members that may be read before they are reset, and that may be left
/// changed. When in doubt it names a member, which costs only neatness.
std::vector<const clang::FieldDecl *> findCarriedState(const Source &S,
                                                       const LegacyPass &P);

/// An operation that leaves nothing of a member as it was.
struct Reset {
  /// Null if the operation is no such thing.
  const clang::MemberExpr *Target = nullptr;
  /// Whether it then is as a default constructor leaves it.
  bool Empties = false;
};

/// An assignment, or a method by which one of LLVM's classes starts afresh.
Reset findReset(const Source &S, const clang::Stmt &Node);

/// The container of `!Member.empty()`, or null.
const clang::MemberExpr *findTestedForMore(const Source &S,
                                           const clang::Stmt *Test);

/// The places outside constructors that may change \p Field.
unsigned countWrites(const Source &S, const clang::FieldDecl &Field);

/// Whether the pass can see the storage that an emptied container keeps.
bool showsStorage(const Source &S, const clang::FieldDecl &Field);

/// Whether a lambda, a pointer or a reference may change it at a place that
/// does not name it.
bool escapes(const Source &S, const clang::FieldDecl &Field);

} // namespace passport::porter

#endif // PASSPORT_PORTER_READ_MEMBERS_H
