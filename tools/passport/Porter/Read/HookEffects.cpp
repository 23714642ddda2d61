// The new manager calls nothing before a module's first pass, or after its
// last. A port calls doInitialization at its first function, and doFinalization
// as it dies. That is the same only if each keeps to the pass's own members,
// and reads nothing of the module that a pass could have changed.

#include "Porter/Read/Effects.h"
#include "clang/AST/Attr.h"
#include "clang/AST/StmtCXX.h"
#include "clang/Basic/Builtins.h"
#include "clang/Basic/SourceManager.h"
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
  return isLLVM(Class, "Module") || isKindOf(Class, "GlobalValue");
}

/// Whether it is LLVM's or the system's, whose `const` can be believed.
static bool isOfLibrary(const Source &S, const Decl &D) {
  return S.SM.isInSystemHeader(D.getLocation()) ||
         S.fileOf(D).contains("include/llvm");
}

/// Whether calling a value of this type runs code that is not in sight.
static bool isCallable(const Source &S, QualType Type) {
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  if (!Class || !Class->hasDefinition())
    return Type->isFunctionType() || Type->isFunctionPointerType();
  return !(Class->isLambda() && S.has(*Class)) &&
         llvm::any_of(Class->methods(), [](const CXXMethodDecl *Method) {
           return Method->getOverloadedOperator() == OO_Call;
         });
}

namespace {

/// Finds the first thing that could tell when a hook ran.
class EffectFinder {
public:
  EffectFinder(const Source &S, bool IsLast) : S(S), IsLast(IsLast) {}

  const Stmt *find(const Stmt *Node);

private:
  bool isOwn(const Expr *E) const;
  bool isNoticed(const Stmt &Node);
  bool isCallNoticed(const FunctionDecl *Callee, const Expr *Object,
                     ArrayRef<const Expr *> Arguments);
  bool isEndNoticed(QualType Type);

  const Source &S;
  /// The module may be gone by then.
  bool IsLast;
  llvm::SmallPtrSet<const Decl *, 8> Seen;
  /// What the variable of each range-based loop runs over.
  llvm::DenseMap<const Decl *, const Expr *> Ranges;
};

} // namespace

/// The container or owning pointer that this operator reaches into, or null.
static const Expr *findOwner(const Expr *E) {
  const auto *Call = dyn_cast<CXXOperatorCallExpr>(E->IgnoreParenImpCasts());
  if (!Call)
    return nullptr;
  bool Owns = llvm::is_contained(
      {"unique_ptr", "optional"},
      nameOf(Call->getArg(0)->getType()->getAsCXXRecordDecl()));
  return Call->getOperator() == OO_Subscript ||
                 (Owns &&
                  llvm::is_contained({OO_Arrow, OO_Star}, Call->getOperator()))
             ? Call->getArg(0)
             : nullptr;
}

static bool isPlainPointer(const Expr *E) {
  const auto *Call = dyn_cast<CXXOperatorCallExpr>(E->IgnoreParenImpCasts());
  return E->getType()->isPointerType() &&
         !(Call && Call->getOperator() == OO_Arrow);
}

/// Whether it is a part of a member or a local, through no plain pointer.
bool EffectFinder::isOwn(const Expr *E) const {
  E = E->IgnoreParenImpCasts();
  if (const Expr *Owner = findOwner(E))
    return isOwn(Owner);
  if (const auto *Member = dyn_cast<MemberExpr>(E)) {
    const Expr *Base = Member->getBase()->IgnoreParenImpCasts();
    const auto *Field = dyn_cast<FieldDecl>(Member->getMemberDecl());
    return Field && !Field->getType()->isReferenceType() &&
           (isa<CXXThisExpr>(Base) || (!isPlainPointer(Base) && isOwn(Base)));
  }
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(E))
    return Element->getBase()
               ->IgnoreParenImpCasts()
               ->getType()
               ->isArrayType() &&
           isOwn(Element->getBase());
  const auto *Variable =
      isa<DeclRefExpr>(E) ? dyn_cast_or_null<VarDecl>(referent(E)) : nullptr;
  if (!Variable || !Variable->hasLocalStorage())
    return false;
  if (!Variable->getType()->isReferenceType())
    return true;
  const Expr *Bound = Ranges.lookup_or(
      Variable, isa<ParmVarDecl>(Variable) ? nullptr : Variable->getInit());
  return Bound && isOwn(Bound);
}

/// Whether destroying a value of this type could be.
bool EffectFinder::isEndNoticed(QualType Type) {
  const CXXRecordDecl *Class =
      Type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  if (!Class || !Class->hasDefinition() || Class->hasTrivialDestructor() ||
      !Seen.insert(Class).second)
    return false;
  if (isOfLibrary(S, *Class)) {
    const auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(Class);
    return nameOf(Class).contains("stream") ||
           nameOf(Class) == "ToolOutputFile" ||
           (Instance && llvm::any_of(Instance->getTemplateArgs().asArray(),
                                     [&](const TemplateArgument &Each) {
                                       return Each.getKind() ==
                                                  TemplateArgument::Type &&
                                              isEndNoticed(Each.getAsType());
                                     }));
  }
  const CXXDestructorDecl *End = Class->getDestructor();
  return (End && End->isUserProvided() &&
          (!End->getBody() || find(End->getBody()))) ||
         llvm::any_of(Class->fields(),
                      [&](const FieldDecl *Field) {
                        return isEndNoticed(Field->getType());
                      }) ||
         llvm::any_of(Class->bases(), [&](const CXXBaseSpecifier &Base) {
           return isEndNoticed(Base.getType());
         });
}

/// Whether it is known to work on its object and arguments alone.
static bool keepsToItself(const Source &S, const FunctionDecl &Callee) {
  const auto *Method = dyn_cast<CXXMethodDecl>(&Callee);
  StringRef Class = Method ? nameOf(Method->getParent()) : "";
  if (Callee.isTrivial() || Callee.hasAttr<PureAttr>() ||
      Callee.hasAttr<ConstAttr>())
    return true;
  if (!isOfLibrary(S, Callee) || Class.contains("stream") ||
      nameOf(&Callee) == "dump" || Callee.getOverloadedOperator() == OO_Call)
    return false;
  bool MakesValue = isa<CXXConstructorDecl>(Callee) && Callee.isInlined() &&
                    Method->getParent()->hasTrivialDestructor();
  return Callee.isConstexpr() || MakesValue ||
         (Method ? Method->isConst() || Method->getParent()->isInStdNamespace()
                 : Callee.isInStdNamespace() &&
                       Callee.isTemplateInstantiation()) ||
         llvm::any_of(
             std::array{"llvm/ADT/", "llvm/Support/Casting.h",
                        "llvm/Support/Alignment.h", "llvm/Support/MathExtras.h",
                        "llvm/IR/Metadata.h", "llvm/TargetParser/"},
             [&](const char *Part) { return S.fileOf(Callee).contains(Part); });
}

bool EffectFinder::isCallNoticed(const FunctionDecl *Callee, const Expr *Object,
                                 ArrayRef<const Expr *> Arguments) {
  if (!Callee)
    return true;
  const auto *Method = dyn_cast<CXXMethodDecl>(Callee);
  if (Method && Method->isVirtual() && !S.has(*Method) &&
      llvm::is_contained(ModuleHooks, nameOf(Method)))
    return false;
  // Only a pass that runs long before code generation describes probes.
  if (!IsLast && nameOf(Method) == "getNamedMetadata" &&
      anyIn<DeclRefExpr>(Arguments[0], [](const DeclRefExpr &Use) {
        return isLLVM(Use.getDecl(), "PseudoProbeDescMetadataName");
      }))
    return false;
  if (Object && isOfIR(Object->getType()))
    return IsLast || !isLLVM(Method->getParent(), "Module") ||
           !llvm::is_contained(SettledFacts, nameOf(Method));
  bool IsThis = Object && isa<CXXThisExpr>(Object->IgnoreParenImpCasts());
  if (Object && isOption(referent(Object)) &&
      (Method->getOverloadedOperator() == OO_Subscript ||
       llvm::is_contained({"begin", "end", "front", "getValue"},
                          nameOf(Method))))
    return false;
  if (Object && !Method->isConst() && !IsThis &&
      (isPlainPointer(Object) || isEndNoticed(Object->getType()) ||
       ((Object->isLValue() || Object->getType()->isPointerType()) &&
        !isOwn(Object))))
    return true;
  if (llvm::is_contained({Builtin::BImemset, Builtin::BImemcpy},
                         Callee->getMemoryFunctionKind()))
    return !Arguments[0]->IgnoreParenImpCasts()->getType()->isArrayType() ||
           !isOwn(Arguments[0]);
  if (const FunctionDecl *Defined = Callee->getDefinition();
      Defined && !isOfLibrary(S, *Defined) && Defined->getBody()) {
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
  if (Method && Method->isStatic() && isKindOf(Method->getParent(), "Type") &&
      nameOf(Method).starts_with("get"))
    return false;
  return !keepsToItself(S, *Callee) ||
         llvm::any_of(Arguments, [&](const Expr *Argument) {
           QualType Type = Argument->getType();
           return isOfIR(Type) || isCallable(S, Type) ||
                  (Argument->isLValue() && !Type.isConstQualified() &&
                   !isOwn(Argument));
         });
}

bool EffectFinder::isNoticed(const Stmt &Node) {
  if (const Expr *Target = findAssigned(Node))
    return !isOwn(Target);
  if (const auto *Name = dyn_cast<DeclRefExpr>(&Node)) {
    const auto *Variable = dyn_cast<VarDecl>(Name->getDecl());
    return Variable && Variable->hasGlobalStorage() && !isOption(Variable) &&
           !Variable->getType().isConstant(S.Context);
  }
  if (const auto *Made = dyn_cast<CXXConstructExpr>(&Node))
    return isEndNoticed(Made->getType()) ||
           isCallNoticed(Made->getConstructor(), nullptr,
                         llvm::to_vector_of<const Expr *>(Made->arguments()));
  if (isa<CXXBindTemporaryExpr, InitListExpr>(Node))
    return isEndNoticed(cast<Expr>(Node).getType());
  if (const auto *Delete = dyn_cast<CXXDeleteExpr>(&Node))
    return isEndNoticed(Delete->getDestroyedType());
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
  if (!Node || S.macroOf(*Node) == "assert" ||
      (!IsLast && S.macroOf(*Node) == "LLVM_DEBUG"))
    return nullptr;
  if (isNoticed(*Node))
    return Node;
  SmallVector<const Stmt *> Parts(Node->children());
  // A library's iterators only iterate.
  if (const auto *Loop = dyn_cast<CXXForRangeStmt>(Node)) {
    QualType Type = Loop->getRangeInit()->getType();
    const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
    Ranges[Loop->getLoopVariable()] = Loop->getRangeInit();
    if (!isOfIR(Type) && (!Class || isOfLibrary(S, *Class)))
      Parts = {Loop->getInit(), Loop->getRangeInit(), Loop->getBody()};
  }
  for (const Stmt *Child : Parts)
    if (const Stmt *Found = find(Child))
      return Found;
  return nullptr;
}

const Stmt *porter::findHookEffect(const Source &S, const CXXMethodDecl &Hook) {
  return EffectFinder(S, Hook.getName() == "doFinalization")
      .find(Hook.getBody());
}
