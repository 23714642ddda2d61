#include "Porter/ModuleHooks.h"
#include "llvm/ADT/SmallPtrSet.h"

using namespace clang;
using namespace passport;
using namespace passport::porter;

/// What code generation leaves as it finds it.
constexpr StringRef SettledFacts[] = {
    "debug_compile_units", "getCodeModel",      "getContext",
    "getDataLayout",       "getDwarfVersion",   "getModuleFlag",
    "getModuleIdentifier", "getName",           "getPICLevel",
    "getPIELevel",         "getSourceFileName", "getTargetTriple"};

/// Whether a value of this type can lead to the module's contents.
static bool isOfIR(QualType Type) {
  const CXXRecordDecl *Class = Type->getPointeeCXXRecordDecl();
  Class = Class ? Class : Type->getAsCXXRecordDecl();
  return Class && (isLLVM(Class, "Module") || isLLVM(Class, "GlobalValue") ||
                   derivesFrom(*Class, "GlobalValue"));
}

/// The variable or member that \p E is a part of, through no plain pointer.
static const ValueDecl *findHolder(const Expr *E) {
  E = E->IgnoreParenImpCasts();
  if (const auto *Member = dyn_cast<MemberExpr>(E)) {
    if (isa<CXXThisExpr>(Member->getBase()->IgnoreParenImpCasts()))
      return Member->getMemberDecl();
    return Member->isArrow() ? nullptr : findHolder(Member->getBase());
  }
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(E))
    return Element->getBase()->IgnoreParenImpCasts()->getType()->isArrayType()
               ? findHolder(Element->getBase())
               : nullptr;
  if (const auto *Call = dyn_cast<CXXOperatorCallExpr>(E);
      Call && Call->getOperator() == OO_Subscript)
    return findHolder(Call->getArg(0));
  return isa<DeclRefExpr>(E) ? referent(E) : nullptr;
}

static bool isOwn(const Expr *E) {
  const ValueDecl *Holder = findHolder(E);
  const auto *Variable = dyn_cast_or_null<VarDecl>(Holder);
  return Holder && !Holder->getType()->isReferenceType() &&
         (isa<FieldDecl>(Holder) || (Variable && Variable->hasLocalStorage()));
}

namespace {

/// Finds the first thing that could tell when a hook ran.
class EffectFinder {
public:
  EffectFinder(const Source &S, bool IsLast) : S(S), IsLast(IsLast) {}

  const Stmt *find(const Stmt *Node);

private:
  bool isNoticed(const Stmt &Node);
  bool isCallNoticed(const FunctionDecl *Callee, const Expr *Object,
                     ArrayRef<const Expr *> Arguments);

  const Source &S;
  /// The module may be gone by then.
  bool IsLast;
  llvm::SmallPtrSet<const FunctionDecl *, 8> Seen;
};

} // namespace

/// Whether it is known to work on its object and arguments alone.
static bool keepsToItself(const Source &S, const FunctionDecl &Callee) {
  const auto *Method = dyn_cast<CXXMethodDecl>(&Callee);
  StringRef File = S.SM.getFilename(S.SM.getExpansionLoc(Callee.getLocation()));
  StringRef Class = Method ? nameOf(Method->getParent()) : "";
  if (Class.contains("stream"))
    return false;
  return Callee.isConstexpr() || Callee.isTrivial() ||
         (Method ? Method->isConst() || Method->getParent()->isInStdNamespace()
                 : Callee.isInStdNamespace() &&
                       Callee.isTemplateInstantiation()) ||
         llvm::any_of(std::array{"llvm/ADT/", "llvm/Support/Casting.h",
                                 "llvm/Support/Alignment.h",
                                 "llvm/Support/MathExtras.h",
                                 "llvm/IR/Metadata.h", "llvm/TargetParser/"},
                      [&](const char *Part) { return File.contains(Part); });
}

bool EffectFinder::isCallNoticed(const FunctionDecl *Callee, const Expr *Object,
                                 ArrayRef<const Expr *> Arguments) {
  if (!Callee)
    return true;
  const auto *Method = dyn_cast<CXXMethodDecl>(Callee);
  if (Method && Method->isVirtual() && !S.has(*Method) &&
      llvm::is_contained({"doInitialization", "doFinalization"},
                         nameOf(Method)))
    return false;
  if (Object && isOfIR(Object->getType()))
    return IsLast || !isLLVM(Method->getParent(), "Module") ||
           !llvm::is_contained(SettledFacts, nameOf(Method));
  bool IsThis = Object && isa<CXXThisExpr>(Object->IgnoreParenImpCasts());
  if (Object && !Method->isConst() && !IsThis &&
      (Object->getType()->isPointerType() ||
       (Object->isLValue() && !isOwn(Object))))
    return true;
  if (const FunctionDecl *Defined = Callee->getDefinition();
      Defined && S.has(*Defined) && Defined->getBody()) {
    if (!Seen.insert(Defined).second)
      return false;
    const auto *Ctor = dyn_cast<CXXConstructorDecl>(Defined);
    return find(Defined->getBody()) ||
           (Ctor &&
            llvm::any_of(Ctor->inits(), [&](const CXXCtorInitializer *I) {
              return find(I->getInit());
            }));
  }
  // A type is only looked up in its context.
  if (Method && Method->isStatic() &&
      (isLLVM(Method->getParent(), "Type") ||
       derivesFrom(*Method->getParent(), "Type")) &&
      nameOf(Method).starts_with("get"))
    return false;
  return !keepsToItself(S, *Callee) ||
         llvm::any_of(Arguments, [](const Expr *Argument) {
           QualType Type = Argument->getType();
           return isOfIR(Type) ||
                  (Argument->isLValue() && !Type.isConstQualified() &&
                   !Type->isFunctionType() && !isOwn(Argument));
         });
}

bool EffectFinder::isNoticed(const Stmt &Node) {
  if (const auto *Set = dyn_cast<BinaryOperator>(&Node))
    return Set->isAssignmentOp() && !isOwn(Set->getLHS());
  if (const auto *Step = dyn_cast<UnaryOperator>(&Node))
    return Step->isIncrementDecrementOp() && !isOwn(Step->getSubExpr());
  if (const auto *Name = dyn_cast<DeclRefExpr>(&Node)) {
    const auto *Variable = dyn_cast<VarDecl>(Name->getDecl());
    return Variable && Variable->hasGlobalStorage() && !isOption(*Variable) &&
           !Variable->getType().isConstant(S.Context);
  }
  if (const auto *Made = dyn_cast<CXXConstructExpr>(&Node))
    return isCallNoticed(Made->getConstructor(), nullptr,
                         llvm::to_vector_of<const Expr *>(Made->arguments()));
  const auto *Call = dyn_cast<CallExpr>(&Node);
  if (!Call)
    return isa<AsmStmt, CXXThrowExpr>(Node);
  auto All = llvm::to_vector_of<const Expr *>(Call->arguments());
  ArrayRef<const Expr *> Arguments = All;
  const Expr *Object = nullptr;
  if (const auto *OnObject = dyn_cast<CXXMemberCallExpr>(Call))
    Object = OnObject->getImplicitObjectArgument();
  else if (isa<CXXOperatorCallExpr>(Call) &&
           isa_and_nonnull<CXXMethodDecl>(Call->getDirectCallee()))
    Object = Arguments.consume_front();
  return isCallNoticed(Call->getDirectCallee(), Object, Arguments);
}

const Stmt *EffectFinder::find(const Stmt *Node) {
  // What only a debug build does is no part of the pass's work.
  if (!Node ||
      (!IsLast &&
       llvm::is_contained({"LLVM_DEBUG", "assert"}, S.macroOf(*Node))) ||
      (IsLast && S.macroOf(*Node) == "assert"))
    return nullptr;
  if (isNoticed(*Node))
    return Node;
  for (const Stmt *Child : Node->children())
    if (const Stmt *Found = find(Child))
      return Found;
  return nullptr;
}

Error porter::checkModuleHooks(const Source &S, const LegacyPass &P) {
  for (bool IsLast : {false, true}) {
    StringRef Name = IsLast ? "doFinalization" : "doInitialization";
    const CXXMethodDecl *Hook = P.findOverride(Name);
    if (const Stmt *Effect =
            Hook ? EffectFinder(S, IsLast).find(Hook->getBody()) : nullptr)
      return S.refuse(
          Effect->getBeginLoc(), "module-change",
          Name +
              " may use the module or have an effect here, and the new manager "
              "has no hook " +
              (IsLast ? "after the last function" : "before the first pass"),
          "move that work to a module pass, or use --style=declared");
  }
  return Error::success();
}
