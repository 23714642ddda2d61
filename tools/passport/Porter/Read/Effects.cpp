#include "Porter/Read/Effects.h"
#include "llvm/Support/Regex.h"

using namespace clang;
using namespace passport;
using namespace passport::porter;

const Expr *porter::findAssigned(const Stmt &Node) {
  if (const auto *Set = dyn_cast<BinaryOperator>(&Node))
    return Set->isAssignmentOp() ? Set->getLHS() : nullptr;
  const auto *Step = dyn_cast<UnaryOperator>(&Node);
  return Step && Step->isIncrementDecrementOp() ? Step->getSubExpr() : nullptr;
}

static void splitAtOr(const Expr *E, SmallVectorImpl<const Expr *> &Terms) {
  const auto *Or = dyn_cast<BinaryOperator>(E->IgnoreImplicit());
  if (!Or || Or->getOpcode() != BO_LOr)
    return Terms.push_back(E->IgnoreImplicit());
  splitAtOr(Or->getLHS(), Terms);
  Terms.push_back(Or->getRHS()->IgnoreImplicit());
}

static bool isQuery(const Source &S, const CallExpr &Call) {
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

/// Whether code could be left out for a skipped function, unnoticed. The
/// members of \p Scratch, if any, last no longer than locals.
static bool isIdle(const Source &S, const Stmt *Node,
                   const CXXRecordDecl *Scratch) {
  if (!Node || llvm::is_contained({"LLVM_DEBUG", "assert"}, S.macroOf(*Node)))
    return true;
  if (isa<ReturnStmt>(Node))
    return returnsFalse(Node);
  if (const auto *Call = dyn_cast<CallExpr>(Node); Call && !isQuery(S, *Call))
    return false;
  if (const Expr *Target = findAssigned(*Node)) {
    const ValueDecl *D = referent(Target);
    const auto *Local = dyn_cast_or_null<VarDecl>(D);
    if (Local ? !Local->hasLocalStorage() || Local->getType()->isReferenceType()
              : !D || D->getDeclContext() != Scratch)
      return false;
  }
  if (const auto *Made = dyn_cast<CXXConstructExpr>(Node);
      Made && Made->getNumArgs() && !Made->getConstructor()->isTrivial() &&
      !Made->getConstructor()->isConstexpr())
    return false;
  return !isa<GotoStmt, CXXNewExpr, CXXDeleteExpr>(Node) &&
         llvm::all_of(Node->children(),
                      [&](const Stmt *C) { return isIdle(S, C, Scratch); });
}

std::optional<Span> porter::findSkipGuard(const Source &S, const LegacyPass &P,
                                          const Expr &Skip, bool Kept) {
  auto IsIdle = [&](const Stmt *Node) {
    return isIdle(S, Node, Kept ? nullptr : P.Class);
  };
  for (const Stmt *Each : P.Run->getBody()->children()) {
    const auto *If = dyn_cast<IfStmt>(Each);
    SmallVector<const Expr *> Terms;
    if (If && !If->getElse() && !If->getInit() && returnsFalse(If->getThen()))
      splitAtOr(If->getCond(), Terms);
    auto *Term = llvm::find(Terms, &Skip);
    if (Term == Terms.end() && IsIdle(Each))
      continue;
    if (Term == Terms.end() || !std::all_of(Terms.begin(), Term, IsIdle))
      break;
    if (Terms.size() == 1)
      return S.spanOfStatement(*If);
    return Term == Terms.begin()
               ? Span{S.spanOf(Skip).Begin, S.spanOf(*Term[1]).Begin}
               : Span{S.spanOf(*Term[-1]).End, S.spanOf(Skip).End};
  }
  return std::nullopt;
}

static bool isMemberOrLocal(const Expr *E) {
  const ValueDecl *D = referent(E);
  const auto *Local = dyn_cast_or_null<VarDecl>(D);
  return isa_and_nonnull<FieldDecl>(D) || (Local && Local->hasLocalStorage());
}

static bool makingDependsOnRepeating(const Source &S,
                                     const CXXConstructorDecl &Used) {
  // The standard library's classes, and LLVM's own, are made and destroyed with
  // no effect but on themselves.
  const CXXRecordDecl &Class = *Used.getParent();
  if (Class.isInStdNamespace() ||
      llvm::Regex("llvm/(ADT|Analysis|CodeGen|IR|MC|Support|Target)/")
          .match(S.fileOf(Class)))
    return false;
  const auto *Ctor = cast_or_null<CXXConstructorDecl>(Used.getDefinition());
  const CXXDestructorDecl *End = Class.getDestructor();
  // The bodies in a header are not read.
  return (Used.isUserProvided() && !(Ctor && Ctor->getBody())) ||
         (End && End->isUserProvided() && !End->hasTrivialBody()) ||
         (Ctor &&
          (dependsOnRepeating(S, Ctor->getBody()) ||
           llvm::any_of(Ctor->inits(), [&](const CXXCtorInitializer *Init) {
             return dependsOnRepeating(S, Init->getInit());
           })));
}

bool porter::dependsOnRepeating(const Source &S, const Stmt *Node) {
  return anyIn<Expr>(Node, [&](const Expr &E) {
    if (const Expr *Target = findAssigned(E))
      return !isMemberOrLocal(Target);
    // A global may have changed since the pass was made, but for an option.
    if (const auto *Name = dyn_cast<DeclRefExpr>(&E)) {
      const auto *Global = dyn_cast<VarDecl>(Name->getDecl());
      return Global && Global->hasGlobalStorage() && !isOption(Global) &&
             (!Global->getType().isConstant(S.Context) ||
              Global->getType()->isPointerType());
    }
    if (const auto *Call = dyn_cast<CallExpr>(&E)) {
      const FunctionDecl *Callee = Call->getDirectCallee();
      const auto *OnObject = dyn_cast<CXXMemberCallExpr>(Call);
      bool IsQuiet = Callee && !S.has(*Callee) && OnObject &&
                     (OnObject->getMethodDecl()->isConst() ||
                      isMemberOrLocal(OnObject->getImplicitObjectArgument()));
      return !IsQuiet && !(Callee && Callee->isConstexpr());
    }
    if (const auto *Made = dyn_cast<CXXConstructExpr>(&E))
      return makingDependsOnRepeating(S, *Made->getConstructor());
    if (const auto *Default = dyn_cast<CXXDefaultInitExpr>(&E))
      return dependsOnRepeating(S, Default->getExpr());
    return isa<CXXNewExpr>(E);
  });
}
