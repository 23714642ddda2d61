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
  /// The functions that the file enters in its registries of allocators.
  std::vector<const clang::FunctionDecl *> Allocators = {};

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

  /// How many of those are written out.
  size_t countWritten() const {
    return llvm::count_if(Arguments, [](const clang::Expr *Value) {
      return !llvm::isa<clang::CXXDefaultArgExpr>(Value);
    });
  }
};

/// Past casts, and past the file's own functions that only return a pass.
const clang::Expr *unwrapPass(const clang::Expr *E);

/// The expression, if all that \p F does is to return one; or null.
const clang::Expr *findReturned(const clang::FunctionDecl &F);

/// Whether it returns a legacy pass. The builder's form of it adds the port.
bool makesPass(const clang::CXXMethodDecl &Method);

PassName readPassName(const clang::Expr &Argument);

/// The choice in `Test ? A : B`, or null.
const clang::ConditionalOperator *asChoice(const clang::Expr &Argument);

/// Whether it is a call on this very object.
bool isOwnCall(const clang::CXXMemberCallExpr &Call);

/// Whether it is addPass, or another method whose arguments are passes.
bool takesPasses(const clang::CXXMethodDecl &Method);

} // namespace passport::porter

#endif // PASSPORT_PORTER_READ_PASSCONFIG_H
