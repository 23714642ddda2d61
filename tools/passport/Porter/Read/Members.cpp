// What code does to a member, whatever the path that leads there.

#include "Porter/Read/Members.h"
#include "clang/AST/StmtCXX.h"

using namespace clang;
using namespace passport;
using namespace passport::porter;

/// Whether it is the standard library's, or in LLVM's ADT. The names of their
/// methods say what they do, as a user's own need not.
static bool isContainerClass(const Source &S, const CXXRecordDecl &Class) {
  const CXXRecordDecl *Written = Class.getTemplateInstantiationPattern();
  return Class.isInStdNamespace() ||
         S.fileOf(Written ? *Written : Class).contains("llvm/ADT/");
}

/// A stream's clear() is for its flags.
static bool isContainer(const Source &S, const CXXMethodDecl &Method) {
  return isContainerClass(S, *Method.getParent()) &&
         nameOf(Method.getParent()) != "basic_ios";
}

/// Whether the order of its elements depends on how large it has ever been.
static bool isHashed(QualType Type) {
  StringRef Name = nameOf(Type->getAsCXXRecordDecl());
  return llvm::any_of(
      std::array{"Dense", "PtrSet", "StringMap", "StringSet", "unordered_"},
      [&](const char *Part) { return Name.contains(Part); });
}

static bool startsAfresh(const CXXMethodDecl &Method) {
  constexpr std::pair<StringRef, StringRef> Known[] = {
      {"LivePhysRegs", "init"},
      {"LiveRegUnits", "init"},
      {"TargetSchedModel", "init"},
      {"RegisterClassInfo", "runOnMachineFunction"}};
  return llvm::any_of(Known, [&](const auto &Each) {
    return isLLVM(Method.getParent(), Each.first) &&
           nameOf(&Method) == Each.second;
  });
}

/// The member of this object that \p E names, or null.
static const MemberExpr *asOwnMember(const Expr *E) {
  const auto *Member = dyn_cast<MemberExpr>(E->IgnoreParenImpCasts());
  return Member && isa<FieldDecl>(Member->getMemberDecl()) &&
                 isa<CXXThisExpr>(Member->getBase()->IgnoreParenImpCasts())
             ? Member
             : nullptr;
}

/// The member in `Member.Name(...)`, if that is a container; or null.
static const MemberExpr *findContainer(const Source &S, const Stmt *Node,
                                       StringRef Name) {
  const auto *Call = dyn_cast<CXXMemberCallExpr>(Node);
  if (!Call || nameOf(Call->getMethodDecl()) != Name ||
      !isContainer(S, *Call->getMethodDecl()) ||
      Call->getImplicitObjectArgument()->getType()->isPointerType())
    return nullptr;
  return asOwnMember(Call->getImplicitObjectArgument());
}

/// Whether this is a clear() that clears each member of its class.
static bool clearsAll(const Source &S, const CXXMethodDecl &Method) {
  const CXXRecordDecl &Class = *Method.getParent();
  auto IsCleared = [&](const FieldDecl *Field) {
    return !Field->hasInClassInitializer() && !isHashed(Field->getType()) &&
           llvm::any_of(Method.getBody()->children(), [&](const Stmt *Each) {
             const MemberExpr *Cleared = findContainer(S, Each, "clear");
             return Cleared && Cleared->getMemberDecl() == Field;
           });
  };
  return nameOf(&Method) == "clear" && Method.getBody() &&
         !Class.getNumBases() && !Class.hasUserProvidedDefaultConstructor() &&
         llvm::all_of(Class.fields(), IsCleared);
}

Reset porter::findReset(const Source &S, const Stmt &Node) {
  const Expr *Object = nullptr;
  bool Empties = false;
  if (const auto *Set = dyn_cast<BinaryOperator>(&Node);
      Set && Set->getOpcode() == BO_Assign) {
    Object = Set->getLHS();
  } else if (const auto *Set = dyn_cast<CXXOperatorCallExpr>(&Node);
             Set && Set->getOperator() == OO_Equal) {
    const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Set->getCalleeDecl());
    if (Method && (Method->isTrivial() || isContainer(S, *Method)))
      Object = Set->getArg(0);
  } else if (const auto *Call = dyn_cast<CXXMemberCallExpr>(&Node);
             Call && Call->getMethodDecl() &&
             !Call->getImplicitObjectArgument()->getType()->isPointerType()) {
    const CXXMethodDecl &Method = *Call->getMethodDecl();
    Empties = clearsAll(S, Method) || findContainer(S, Call, "clear") ||
              (nameOf(&Method) == "reset" && !Call->getNumArgs() &&
               Method.getParent()->isInStdNamespace());
    if (Empties || startsAfresh(Method) || findContainer(S, Call, "assign"))
      Object = Call->getImplicitObjectArgument();
  }
  const MemberExpr *Target = Object ? asOwnMember(Object) : nullptr;
  if (!Target || Target->getMemberDecl()->getType()->isReferenceType())
    return {};
  // A base class's method resets only that part.
  const CXXRecordDecl *Whole = Target->getType()->getAsCXXRecordDecl();
  if (Whole && Whole != Object->getType()->getAsCXXRecordDecl() &&
      !isContainerClass(S, *Whole))
    return {};
  return {Target, Empties};
}

const MemberExpr *porter::findTestedForMore(const Source &S, const Stmt *Test) {
  const auto *Not = dyn_cast_or_null<UnaryOperator>(Test);
  return Not && Not->getOpcode() == UO_LNot
             ? findContainer(S, Not->getSubExpr(), "empty")
             : nullptr;
}

static bool mayWrite(const Source &S, const Expr &Use) {
  const Stmt *Above = S.Parents->getParentIgnoreParens(&Use);
  // What an owning pointer points to is the member's too, as is what a
  // std::function holds.
  if (const auto *Call = dyn_cast_or_null<CXXOperatorCallExpr>(S.parentOf(Use));
      Call &&
      llvm::is_contained({OO_Arrow, OO_Star, OO_Call}, Call->getOperator()))
    return true;
  if (const CXXRecordDecl *Class = Use.getType()->getAsCXXRecordDecl();
      Class && Class->hasDefinition() && Class->hasMutableFields())
    return true;
  if (const auto *Cast = dyn_cast_or_null<ExplicitCastExpr>(Above);
      Cast && Cast->isGLValue())
    return true;
  if (const auto *Cast = dyn_cast_or_null<ImplicitCastExpr>(Above))
    return Cast->getCastKind() != CK_LValueToRValue && mayWrite(S, *Cast);
  if (const auto *Part = dyn_cast_or_null<MemberExpr>(Above);
      Part && isa<FieldDecl>(Part->getMemberDecl()))
    return mayWrite(S, *Part);
  return !Use.getType().isConstQualified();
}

unsigned porter::countWrites(const Source &S, const FieldDecl &Field) {
  return llvm::count_if(S.usesOf(Field), [&](const Expr *Use) {
    return !isa<CXXConstructorDecl>(S.functionOf(*Use)) && mayWrite(S, *Use);
  });
}

bool porter::showsStorage(const Source &S, const FieldDecl &Field) {
  return llvm::any_of(S.usesOf(Field), [&](const Expr *Use) {
    const Stmt *User = S.parentOf(*Use);
    const auto *Method = dyn_cast_or_null<MemberExpr>(User);
    StringRef Name = Method ? nameOf(Method->getMemberDecl()) : "";
    if (llvm::is_contained({"capacity", "bucket_count", "getMemorySize"}, Name))
      return true;
    return isHashed(Field.getType()) &&
           !isa_and_nonnull<CXXOperatorCallExpr>(User) &&
           (!Method ||
            llvm::is_contained(
                {"begin", "cbegin", "keys", "values", "remove_if"}, Name));
  });
}

bool porter::escapes(const Source &S, const FieldDecl &Field) {
  for (const auto *This : S.findAll<CXXThisExpr>())
    if (This->getType()->getPointeeCXXRecordDecl() == Field.getParent() &&
        !isa_and_nonnull<MemberExpr, LambdaExpr>(S.parentOf(*This)))
      return true;
  return llvm::any_of(S.usesOf(Field), [&](const Expr *Use) {
    if (!mayWrite(S, *Use))
      return false;
    if (S.isInLambda(*Use))
      return true;
    const Stmt *User = S.parentOf(*Use);
    const auto *Call = dyn_cast_or_null<CallExpr>(User);
    if (isa_and_nonnull<DeclStmt>(User))
      return !isa_and_nonnull<CXXForRangeStmt>(S.parentOf(*User));
    return !isa_and_nonnull<MemberExpr, CXXOperatorCallExpr>(User) &&
           !(Call && (Call->getType()->isVoidType() ||
                      Call->getType()->isArithmeticType()));
  });
}
