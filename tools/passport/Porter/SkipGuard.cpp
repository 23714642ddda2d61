#include "Porter/SkipGuard.h"

using namespace clang;
using namespace passport;
using namespace passport::porter;

static void splitAtOr(const Expr *E, SmallVectorImpl<const Expr *> &Terms) {
  const auto *Or = dyn_cast<BinaryOperator>(E->IgnoreImplicit());
  if (!Or || Or->getOpcode() != BO_LOr)
    return Terms.push_back(E->IgnoreImplicit());
  splitAtOr(Or->getLHS(), Terms);
  Terms.push_back(Or->getRHS()->IgnoreImplicit());
}

namespace {
/// Whether code could be left out for a skipped function, unnoticed.
struct Idleness {
  bool isScratch(const Expr *Target) const;
  bool isQuery(const CallExpr &Call) const;
  bool isIdle(const Stmt *Node) const;

  const Source &S;
  const LegacyPass &P;
  bool Kept;
};
} // namespace

bool Idleness::isScratch(const Expr *Target) const {
  const ValueDecl *D = referent(Target);
  if (const auto *Local = dyn_cast_or_null<VarDecl>(D))
    return Local->hasLocalStorage() && !Local->getType()->isReferenceType();
  return D && P.owns(*D) && !Kept;
}

bool Idleness::isQuery(const CallExpr &Call) const {
  const FunctionDecl *Callee = Call.getDirectCallee();
  if (!Callee || S.has(*Callee))
    return false;
  const auto *Method = dyn_cast<CXXMethodDecl>(Callee);
  StringRef Name = nameOf(Callee);
  bool TakesCode = llvm::any_of(Callee->parameters(), [](const ParmVarDecl *V) {
    QualType Target = V->getType()->getPointeeType();
    return !Target.isNull() && !Target.isConstQualified();
  });
  return !TakesCode &&
         ((Method && Method->isConst() &&
           !Callee->getReturnType()->isVoidType()) ||
          (Name.starts_with("get") && !Name.starts_with("getOr")));
}

bool Idleness::isIdle(const Stmt *Node) const {
  if (!Node || llvm::is_contained({"LLVM_DEBUG", "assert"}, S.macroOf(*Node)))
    return true;
  if (isa<ReturnStmt>(Node))
    return returnsFalse(Node);
  if (const auto *Call = dyn_cast<CallExpr>(Node); Call && !isQuery(*Call))
    return false;
  if (const auto *Set = dyn_cast<BinaryOperator>(Node);
      Set && Set->isAssignmentOp() && !isScratch(Set->getLHS()))
    return false;
  if (const auto *Step = dyn_cast<UnaryOperator>(Node);
      Step && Step->isIncrementDecrementOp() && !isScratch(Step->getSubExpr()))
    return false;
  if (const auto *Made = dyn_cast<CXXConstructExpr>(Node);
      Made && Made->getNumArgs() && !Made->getConstructor()->isTrivial() &&
      !Made->getConstructor()->isConstexpr())
    return false;
  return !isa<GotoStmt, CXXNewExpr, CXXDeleteExpr>(Node) &&
         llvm::all_of(Node->children(),
                      [&](const Stmt *C) { return isIdle(C); });
}

std::optional<Span> porter::findSkipGuard(const Source &S, const LegacyPass &P,
                                          const Inputs &In, bool Kept) {
  if (In.SkipCalls.size() != 1)
    return std::nullopt;
  Idleness Test{S, P, Kept};
  for (const Stmt *Each : P.findRun()->getBody()->children()) {
    const auto *If = dyn_cast<IfStmt>(Each);
    SmallVector<const Expr *> Terms;
    if (If && !If->getElse() && !If->getInit() && returnsFalse(If->getThen()))
      splitAtOr(If->getCond(), Terms);
    auto *Skip = llvm::find(Terms, In.SkipCalls.front());
    if (Skip == Terms.end() && Test.isIdle(Each))
      continue;
    if (Skip == Terms.end() ||
        !std::all_of(Terms.begin(), Skip,
                     [&](const Expr *E) { return Test.isIdle(E); }))
      break;

    auto SpanOf = [&](const Expr *E) { return S.spanOf(E->getSourceRange()); };
    if (Terms.size() == 1)
      return S.spanOfStatement(*If);
    return Skip == Terms.begin()
               ? Span{SpanOf(*Skip).Begin, SpanOf(Skip[1]).Begin}
               : Span{SpanOf(Skip[-1]).End, SpanOf(*Skip).End};
  }
  return std::nullopt;
}
