#include "Porter/Read/Constructors.h"

using namespace clang;
using namespace passport;
using namespace passport::porter;

bool porter::usesParameter(const Stmt *Node) {
  return anyIn<DeclRefExpr>(Node, [](const DeclRefExpr &Use) {
    return isa<ParmVarDecl>(Use.getDecl()) &&
           isa<CXXConstructorDecl>(Use.getDecl()->getDeclContext());
  });
}

static bool isSetting(const LegacyPass &P, const FieldDecl &Field) {
  for (const CXXMethodDecl *M : P.Class->methods())
    if (isDescription(nameOf(M)) && mentions(M->getBody(), &Field))
      return true;
  bool HasChoice =
      llvm::count_if(P.Constructors, [](const CXXConstructorDecl *C) {
        return !C->isDelegatingConstructor() ||
               anyIn<CXXThisExpr>(C->getBody());
      }) > 1;
  for (const CXXConstructorDecl *C : P.Constructors) {
    for (const CXXCtorInitializer *Init : C->inits())
      if (Init->isWritten() && Init->getMember() == &Field &&
          (HasChoice || usesParameter(Init->getInit())))
        return true;
    // Statements may pass an argument on through local variables.
    if (mentions(C->getBody(), &Field) &&
        (HasChoice || usesParameter(C->getBody())))
      return true;
  }
  return false;
}

std::vector<const FieldDecl *> porter::findSettings(const LegacyPass &P) {
  std::vector<const FieldDecl *> Found(P.Class->field_begin(),
                                       P.Class->field_end());
  llvm::erase_if(Found, [&](const FieldDecl *F) { return !isSetting(P, *F); });
  return Found;
}

static unsigned ownersOf(const CXXCtorInitializer &Init,
                         ArrayRef<const FieldDecl *> Settings) {
  if (Init.isBaseInitializer())
    return isKindOf(Init.getBaseClass()->getAsCXXRecordDecl(), "Pass")
               ? OfLegacy
               : OfImpl;
  return Init.isDelegatingInitializer() ||
                 llvm::is_contained(Settings, Init.getMember())
             ? OfLegacy | OfNew
             : OfImpl;
}

std::vector<const ParmVarDecl *>
porter::findBaseArguments(const LegacyPass &P) {
  std::vector<const ParmVarDecl *> Found;
  if (P.Constructors.size() != 1)
    return Found;
  for (const CXXCtorInitializer *Init : P.Constructors.front()->inits())
    if (const auto *Call =
            dyn_cast<CXXConstructExpr>(Init->getInit()->IgnoreImplicit());
        Call && Init->isBaseInitializer() && ownersOf(*Init, {}) == OfImpl)
      for (const Expr *Value : Call->arguments())
        if (const auto *Parameter =
                dyn_cast_or_null<ParmVarDecl>(referent(Value));
            Parameter && !Parameter->getType()->isReferenceType() &&
            P.Class->lookup(Parameter->getDeclName()).empty())
          Found.push_back(Parameter);
  return Found;
}

std::pair<const MemberExpr *, const Expr *>
porter::findLateSetting(const Source &S, const LegacyPass &P) {
  for (const auto *Member : S.findAll<MemberExpr>()) {
    if (!P.owns(*Member->getMemberDecl()) || !P.isMadeBy(S.functionOf(*Member)))
      continue;
    const Stmt *User = S.parentOf(*Member);
    if (const auto *Set = dyn_cast<BinaryOperator>(User);
        Set && Set->getOpcode() == BO_Assign && Set->getLHS() == Member)
      return {Member, Set->getRHS()};
    if (const auto *Set = dyn_cast<CXXOperatorCallExpr>(User);
        Set && Set->getOperator() == OO_Equal && Set->getArg(0) == Member)
      return {Member, Set->getArg(1)};
  }
  return {};
}

static bool isRegistry(const Expr &E) {
  return isLLVM(E.getType()->getPointeeCXXRecordDecl(), "PassRegistry") ||
         isLLVM(E.getType()->getAsCXXRecordDecl(), "PassRegistry");
}

ConstructorParts::ConstructorParts(const CXXConstructorDecl &Definition,
                                   unsigned Owners,
                                   ArrayRef<const FieldDecl *> Settings) {
  for (const CXXCtorInitializer *Init : Definition.inits())
    if (ownersOf(*Init, Settings) & Owners) {
      Code.push_back(Init->getInit());
      if (Init->isWritten())
        Initializers.push_back(Init);
    }
  // Statements may share local variables, so they stay together.
  bool SetsUpAlgorithm =
      anyIn<MemberExpr>(Definition.getBody(), [&](const MemberExpr &Use) {
        const ValueDecl *Member = Use.getMemberDecl();
        return Member->getDeclContext() == Definition.getParent() &&
               !llvm::is_contained(Settings, Member);
      });
  unsigned OfBody = SetsUpAlgorithm ? OfImpl : OfLegacy | OfNew;
  for (const Stmt *Each : Definition.getBody()->children())
    if ((anyIn<Expr>(Each, isRegistry) ? unsigned(OfLegacy) : OfBody) & Owners)
      Statements.push_back(Each);
  llvm::append_range(Code, Statements);
}
