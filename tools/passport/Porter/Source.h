// A parsed file, and the ways from its syntax tree back to its text.

#ifndef PASSPORT_PORTER_SOURCE_H
#define PASSPORT_PORTER_SOURCE_H

#include "Porter/Edits.h"
#include "Porter/Refusal.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclCXX.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/ParentMap.h"

namespace passport::porter {

using llvm::Error;
using llvm::Expected;
using llvm::StringRef;

/// Calls \p Visit on each \p T in \p S, outermost first.
template <typename T, typename FnT>
void forEach(const clang::Stmt *S, const FnT &Visit) {
  if (!S)
    return;
  if (const auto *Found = llvm::dyn_cast<T>(S))
    Visit(*Found);
  for (const clang::Stmt *Child : S->children())
    forEach<T>(Child, Visit);
}

template <typename T, typename FnT>
bool anyIn(const clang::Stmt *S, const FnT &Test) {
  bool Found = false;
  forEach<T>(S, [&](const T &Node) { Found = Found || Test(Node); });
  return Found;
}

/// Empty for an operator, a constructor or null.
StringRef nameOf(const clang::NamedDecl *D);
/// Whether \p D is llvm::\p Name.
bool isLLVM(const clang::NamedDecl *D, StringRef Name);
bool derivesFrom(const clang::CXXRecordDecl &Class, StringRef LLVMBase);
/// Whether it is a cl::opt, or one of its kin.
bool isOption(const clang::VarDecl &Variable);

/// The variable or member that \p E names, or null.
const clang::ValueDecl *referent(const clang::Expr *E);
bool mentions(const clang::Stmt *S, const clang::ValueDecl *D);
/// Whether \p S is `return false;`, with or without braces.
bool returnsFalse(const clang::Stmt *S);
/// The class that is the first template argument of the function called.
const clang::CXXRecordDecl *classArgument(const clang::CallExpr &Call);

class Source {
public:
  /// \p Skipped is what the preprocessor left out.
  Source(clang::ASTContext &Context, std::string Name,
         std::vector<Span> Skipped, std::vector<std::string> IncludeFolders);

  bool has(const clang::Decl &D) const;
  Span spanOf(clang::SourceRange Range) const;
  /// These take in the semicolon, if there is one.
  Span spanOf(const clang::Decl &D) const;
  Span spanOfStatement(const clang::Stmt &S) const;
  StringRef textOf(Span S) const { return Text.slice(S.Begin, S.End); }
  StringRef textOf(const clang::Stmt &S) const {
    return textOf(spanOf(S.getSourceRange()));
  }
  /// The outermost macro that \p S came from, or nothing.
  StringRef macroOf(const clang::Stmt &S) const;

  /// The index of the first token at or after \p At.
  size_t tokenAt(size_t At) const;
  /// Empty past either end.
  StringRef token(size_t Index) const;
  bool hasToken(Span In, StringRef Word) const;

  /// Past parentheses and what the compiler adds.
  const clang::Stmt *parentOf(const clang::Stmt &S) const;
  /// The path of the file that declares \p D.
  StringRef fileOf(const clang::Decl &D) const;

  /// Whether the file or one of its headers has this identifier.
  bool knows(StringRef Identifier) const;
  /// The text of a header as #include would find it, or nothing.
  std::string readHeader(StringRef Header) const;
  /// With namespaces, but for the one that the file uses anyway.
  std::string spell(clang::QualType Type) const;
  std::string spell(const clang::CXXRecordDecl &Class) const;

  std::string placeOf(clang::SourceLocation At) const;
  Error refuse(clang::SourceLocation At, StringRef Kind,
               const llvm::Twine &Reason, const llvm::Twine &Remedy) const;

  clang::ASTContext &Context;
  const clang::SourceManager &SM;
  std::string Name;
  StringRef Text;
  std::vector<Span> Skipped, Tokens;
  /// The file's own, with those in namespaces.
  std::vector<const clang::Decl *> TopLevel;
  std::vector<const clang::FunctionDecl *> Functions;
  std::vector<const clang::CXXRecordDecl *> Classes;
  /// Where the file's text names a class.
  std::vector<std::pair<const clang::Decl *, size_t>> ClassUses;
  /// The analyses of the new manager, in headers too.
  std::vector<const clang::CXXRecordDecl *> NewAnalyses;
  /// Empty if the file's code can name LLVM's classes bare, or else "llvm::".
  std::string Prefix = "llvm::";
  std::unique_ptr<clang::ParentMap> Parents;

private:
  void index(const clang::DeclContext &Scope);
  Span withSemicolon(Span S) const;

  std::vector<std::string> IncludeFolders;
};

} // namespace passport::porter

#endif // PASSPORT_PORTER_SOURCE_H
