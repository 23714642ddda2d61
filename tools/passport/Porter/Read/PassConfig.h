// A backend's TargetPassConfig: its hooks, and the passes that they name.

#ifndef PASSPORT_PORTER_READ_PASSCONFIG_H
#define PASSPORT_PORTER_READ_PASSCONFIG_H

#include "Porter/Read/Source.h"

namespace passport::porter {

struct PassConfig {
  const clang::CXXRecordDecl *Class;
  /// The definitions of its constructor, and of the TargetMachine's
  /// createPassConfig.
  const clang::CXXConstructorDecl *Constructor;
  const clang::CXXMethodDecl *Creator;
  /// Those of its hooks but for GlobalISel's, and of the helpers that they
  /// call. In the file's order.
  std::vector<const clang::CXXMethodDecl *> Methods = {};

  const clang::CXXRecordDecl &getMachine() const {
    return *Creator->getParent();
  }
  /// The names of the makers of all the passes that those add or name.
  std::vector<std::string> findKeys() const;
};

/// Fails only with a Refusal.
Expected<PassConfig> readPassConfig(const Source &S);

/// How a hook names a pass: by calling a function, by an ID, or with `new`.
struct PassName {
  /// Empty if it does so in some other way.
  StringRef Key;
  std::vector<const clang::Expr *> Arguments = {};
};

PassName readPassName(const clang::Expr &Argument);

/// The choice in `Test ? A : B`, or null.
const clang::ConditionalOperator *asChoice(const clang::Expr &Argument);

/// Whether it is a call on this very object.
bool isOwnCall(const clang::CXXMemberCallExpr &Call);

/// Whether it is addPass, or another method whose arguments are passes.
bool takesPasses(const clang::CXXMethodDecl &Method);

} // namespace passport::porter

#endif // PASSPORT_PORTER_READ_PASSCONFIG_H
