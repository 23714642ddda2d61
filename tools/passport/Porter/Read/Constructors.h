// A pass's constructors do three jobs, which the port gives to three classes.
// They register the legacy pass. They store *settings*, which both wrappers
// keep and hand to the algorithm's class. And they set up the algorithm's other
// members. Each initializer and statement has at least one owner.

#ifndef PASSPORT_PORTER_READ_CONSTRUCTORS_H
#define PASSPORT_PORTER_READ_CONSTRUCTORS_H

#include "Porter/Read/LegacyPass.h"

namespace passport::porter {

/// The members that arguments set, or that describe the pass. In order.
std::vector<const clang::FieldDecl *> findSettings(const LegacyPass &P);

/// Whether \p Node names a parameter of a constructor.
bool usesParameter(const clang::Stmt *Node);

/// The parameters that the only constructor just copies to a base class that is
/// no pass. No wrapper could hand them on, as no member has them.
std::vector<const clang::ParmVarDecl *> findBaseArguments(const LegacyPass &P);

/// The first member that a function assigns to when it has made the pass, and
/// the value; or nulls.
std::pair<const clang::MemberExpr *, const clang::Expr *>
findLateSetting(const Source &S, const LegacyPass &P);

enum Owner { OfLegacy = 1, OfNew = 2, OfImpl = 4, OfAny = 7 };

/// What a constructor's text has for any of some owners.
struct ConstructorParts {
  ConstructorParts(const clang::CXXConstructorDecl &Definition, unsigned Owners,
                   ArrayRef<const clang::FieldDecl *> Settings);

  std::vector<const clang::CXXCtorInitializer *> Initializers;
  std::vector<const clang::Stmt *> Statements;
  /// All that runs for them, with the initializers that the compiler adds.
  std::vector<const clang::Stmt *> Code;
};

} // namespace passport::porter

#endif // PASSPORT_PORTER_READ_CONSTRUCTORS_H
