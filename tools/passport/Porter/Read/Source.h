// A parsed file, and the ways from its syntax tree back to its text.

#ifndef PASSPORT_PORTER_READ_SOURCE_H
#define PASSPORT_PORTER_READ_SOURCE_H

#include "Porter/Read/LexedText.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclCXX.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/ParentMap.h"
#include <set>

namespace clang {
class CompilerInstance;
class HeaderSearch;
} // namespace clang

namespace passport::porter {

using llvm::Error;
using llvm::Expected;

/// Why a pass is not ported.
struct Refusal : llvm::ErrorInfo<Refusal> {
  static inline char ID;

  Refusal(std::string Kind, std::string Place, std::string Reason,
          std::string Remedy)
      : Kind(std::move(Kind)), Place(std::move(Place)),
        Reason(std::move(Reason)), Remedy(std::move(Remedy)) {}

  void log(llvm::raw_ostream &OS) const override {
    OS << Reason << "\n  remedy: " << Remedy;
  }
  std::error_code convertToErrorCode() const override {
    return llvm::inconvertibleErrorCode();
  }

  /// A word by which refusals can be counted.
  std::string Kind;
  /// As in "File.cpp:12".
  std::string Place;
  std::string Reason, Remedy;
  /// The legacy analyses that must be ported first.
  std::vector<std::string> WaitsFor;
};

/// Each \p T in \p Root, which may be null; outermost first.
template <typename T> std::vector<const T *> nodesIn(const clang::Stmt *Root) {
  std::vector<const T *> Found;
  for (llvm::SmallVector<const clang::Stmt *> Left = {Root}; !Left.empty();)
    if (const clang::Stmt *Node = Left.pop_back_val()) {
      if (const auto *Wanted = llvm::dyn_cast<T>(Node))
        Found.push_back(Wanted);
      size_t Older = Left.size();
      llvm::append_range(Left, Node->children());
      std::reverse(Left.begin() + Older, Left.end());
    }
  return Found;
}

template <typename T> bool anyIn(const clang::Stmt *Root) {
  return !nodesIn<T>(Root).empty();
}

template <typename T, typename FnT>
bool anyIn(const clang::Stmt *Root, const FnT &Test) {
  return llvm::any_of(llvm::make_pointee_range(nodesIn<T>(Root)), Test);
}

/// Empty for an operator, a constructor or null.
StringRef nameOf(const clang::Decl *D);
/// Whether \p D is llvm::\p Name.
bool isLLVM(const clang::Decl *D, StringRef Name);
/// Whether \p Class, which may be null, is llvm::\p Name or derives from it.
bool isKindOf(const clang::CXXRecordDecl *Class, StringRef Name);
/// Whether it is a cl::opt, or one of its kin.
bool isOption(const clang::Decl *D);
/// \p D, or the namespace at the top of the file that holds it.
const clang::Decl *outermost(const clang::Decl *D);

/// The variable or member that \p E names, or null.
const clang::ValueDecl *referent(const clang::Expr *E);
bool mentions(const clang::Stmt *S, const clang::ValueDecl *D);
/// The statement in \p S, if that is a block of just one; or else \p S.
const clang::Stmt *withoutBraces(const clang::Stmt *S);
/// Whether \p S is `return false;`, with or without braces.
bool returnsFalse(const clang::Stmt *S);
/// The class that is the first template argument of the function called.
const clang::CXXRecordDecl *classArgument(const clang::CallExpr &Call);

class Source : public LexedText {
public:
  /// Messages call the file \p Name.
  Source(clang::CompilerInstance &Compiler, StringRef Name);

  bool has(const clang::Decl &D) const;
  Span spanOf(clang::SourceRange Range) const;
  Span spanOf(const clang::Stmt &S) const { return spanOf(S.getSourceRange()); }
  /// These take in the semicolon, if there is one.
  Span spanOf(const clang::Decl &D) const;
  Span spanOfStatement(const clang::Stmt &S) const;
  using LexedText::textOf;
  StringRef textOf(const clang::Stmt &S) const { return textOf(spanOf(S)); }
  /// The outermost macro that \p S came from, or nothing.
  StringRef macroOf(const clang::Stmt &S) const;

  /// Each \p T in the bodies of the file's functions.
  template <typename T> auto findAll() const {
    return llvm::make_filter_range(llvm::map_range(Nodes, llvm::DynCastTo<T>),
                                   llvm::IsaAndPresentPred<T>);
  }
  /// The expressions in those bodies that name \p D, in order.
  std::vector<const clang::Expr *> usesOf(const clang::Decl &D) const {
    return Uses.lookup(D.getCanonicalDecl());
  }
  /// Past parentheses and what the compiler adds.
  const clang::Stmt *parentOf(const clang::Stmt &S) const;
  /// The function whose body holds \p S, though there be a lambda in between.
  const clang::FunctionDecl &functionOf(const clang::Stmt &S) const;
  bool isInLambda(const clang::Stmt &S) const;

  /// The file that declares \p D, as the compiler calls it, and resolved.
  StringRef fileOf(const clang::Decl &D) const;
  std::string pathOf(const clang::Decl &D) const;
  /// The same file, as #include names it in an LLVM tree.
  std::string includeOf(const clang::Decl &D) const;

  /// Whether the file or one of its headers has this identifier.
  bool knows(StringRef Identifier) const;
  /// The text of a header as #include would find it, or nothing.
  StringRef readHeader(StringRef Header) const;
  /// With namespaces, but for the one that the file uses anyway.
  std::string spell(clang::QualType Type) const;
  std::string spell(const clang::CXXRecordDecl &Class) const;

  clang::SourceLocation locationOf(size_t Offset) const;
  std::string placeOf(clang::SourceLocation At) const;
  Error refuse(clang::SourceLocation At, StringRef Kind,
               const llvm::Twine &Reason, const llvm::Twine &Remedy) const;

  clang::ASTContext &Context;
  const clang::SourceManager &SM;
  std::string Name, Path;
  /// What the preprocessor left out.
  std::vector<Span> Skipped;
  /// The file's own, with those in namespaces.
  std::vector<const clang::Decl *> TopLevel;
  std::vector<const clang::FunctionDecl *> Functions;
  std::vector<const clang::CXXRecordDecl *> Classes;
  /// Where the file's text names a class, or a constructor of it.
  std::set<std::pair<const clang::Decl *, size_t>> ClassUses;
  /// The analyses of the new manager, in headers too.
  std::vector<const clang::CXXRecordDecl *> NewAnalyses;
  /// Empty if the file's code can name LLVM's classes bare, or else "llvm::".
  std::string Prefix = "llvm::";
  std::unique_ptr<clang::ParentMap> Parents;

private:
  struct Indexer;
  void index(const clang::DeclContext &Scope);
  Span withSemicolon(Span S) const;

  clang::HeaderSearch &Headers;
  std::vector<const clang::Expr *> Nodes;
  llvm::DenseMap<const clang::Decl *, std::vector<const clang::Expr *>> Uses;
};

} // namespace passport::porter

#endif // PASSPORT_PORTER_READ_SOURCE_H
