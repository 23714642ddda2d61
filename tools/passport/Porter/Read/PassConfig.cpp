#include "Porter/Read/PassConfig.h"
#include "Compat/CommonPasses.h"
#include "llvm/ADT/SetVector.h"

using namespace clang;
using namespace passport;
using namespace passport::porter;

bool porter::isOwnCall(const CXXMemberCallExpr &Call) {
  return Call.getMethodDecl() &&
         isa<CXXThisExpr>(
             Call.getImplicitObjectArgument()->IgnoreParenImpCasts());
}

bool porter::takesPasses(const CXXMethodDecl &Method) {
  return isLLVM(Method.getParent(), "TargetPassConfig") &&
         llvm::is_contained(
             {"addPass", "disablePass", "insertPass", "substitutePass"},
             nameOf(&Method));
}

bool porter::makesPass(const CXXMethodDecl &Method) {
  return isKindOf(Method.getReturnType()->getPointeeCXXRecordDecl(), "Pass");
}

const Expr *porter::findReturned(const FunctionDecl &F) {
  const auto *Body = dyn_cast_or_null<CompoundStmt>(F.getBody());
  const auto *Return =
      Body ? dyn_cast_or_null<ReturnStmt>(Body->body_back()) : nullptr;
  const Expr *Value = Return ? Return->getRetValue() : nullptr;
  if (!Value || Body->size() == 1)
    return Value;
  // It may first be put in a variable.
  const auto *Local = dyn_cast<DeclStmt>(Body->body_front());
  const auto *Variable = dyn_cast_or_null<VarDecl>(referent(Value));
  return Body->size() == 2 && Local && Local->isSingleDecl() &&
                 Local->getSingleDecl() == Variable
             ? Variable->getInit()
             : nullptr;
}

const Expr *porter::unwrapPass(const Expr *E) {
  E = E->IgnoreParenCasts()->IgnoreImplicit();
  // An IdentifyingPassPtr may hold it.
  if (const auto *Holder = dyn_cast<CXXConstructExpr>(E);
      Holder && Holder->getNumArgs() == 1)
    return unwrapPass(Holder->getArg(0));
  const auto *Call = dyn_cast<CallExpr>(E);
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  const Expr *Value = Callee && !Callee->getNumParams() &&
                              !isa<CXXMethodDecl>(Callee) &&
                              !Callee->isExternallyVisible()
                          ? findReturned(*Callee)
                          : nullptr;
  return Value ? unwrapPass(Value) : E;
}

const ConditionalOperator *porter::asChoice(const Expr &Argument) {
  return dyn_cast<ConditionalOperator>(unwrapPass(&Argument));
}

PassName porter::readPassName(const Expr &Argument) {
  const Expr *E = unwrapPass(&Argument);
  if (const auto *New = dyn_cast<CXXNewExpr>(E); New && New->getConstructExpr())
    return {nameOf(New->getAllocatedType()->getAsCXXRecordDecl()),
            {New->getConstructExpr()->arg_begin(),
             New->getConstructExpr()->arg_end()}};
  if (const auto *Call = dyn_cast<CallExpr>(E);
      Call && !isa<CXXMemberCallExpr>(Call))
    return {nameOf(Call->getDirectCallee()),
            {Call->arg_begin(), Call->arg_end()}};
  const auto *Address = dyn_cast<UnaryOperator>(E);
  const ValueDecl *ID = Address ? referent(Address->getSubExpr()) : nullptr;
  return {nameOf(ID) == "ID"
              ? nameOf(dyn_cast<CXXRecordDecl>(ID->getDeclContext()))
              : nameOf(ID)};
}

static void addKeys(const Expr &Argument, std::vector<std::string> &Keys) {
  if (const ConditionalOperator *Choice = asChoice(Argument)) {
    addKeys(*Choice->getTrueExpr(), Keys);
    addKeys(*Choice->getFalseExpr(), Keys);
  } else if (StringRef Key = readPassName(Argument).Key;
             !Key.empty() && !llvm::is_contained(Keys, Key)) {
    Keys.emplace_back(Key);
  }
}

std::vector<std::string> PassConfig::findKeys() const {
  std::vector<std::string> Keys;
  std::vector<const CXXMethodDecl *> All = Methods;
  All.push_back(Constructor);
  for (const CXXMethodDecl *Method : All) {
    for (const auto *Call : nodesIn<CXXMemberCallExpr>(Method->getBody()))
      if (isOwnCall(*Call) && takesPasses(*Call->getMethodDecl()))
        for (const Expr *Argument : Call->arguments())
          addKeys(*Argument, Keys);
    if (makesPass(*Method))
      for (const auto *Return : nodesIn<ReturnStmt>(Method->getBody()))
        addKeys(*Return->getRetValue(), Keys);
  }
  for (const FunctionDecl *Allocator : Allocators)
    addKeys(*findReturned(*Allocator), Keys);
  return Keys;
}

static std::vector<const FunctionDecl *> findAllocators(const Source &S) {
  std::vector<const FunctionDecl *> Found;
  for (const Decl *D : S.TopLevel)
    if (const auto *Entry = dyn_cast<VarDecl>(D);
        Entry && isKindOf(Entry->getType()->getAsCXXRecordDecl(),
                          "RegisterRegAllocBase"))
      for (const auto *Use : nodesIn<DeclRefExpr>(Entry->getInit()))
        if (const auto *F = dyn_cast<FunctionDecl>(Use->getDecl());
            F && findReturned(*F) &&
            !isa<CXXNullPtrLiteralExpr>(unwrapPass(findReturned(*F))))
          Found.push_back(F);
  return Found;
}

static Error findMethods(const Source &S, PassConfig &Config) {
  llvm::SetVector<const CXXMethodDecl *> Reached;
  Reached.insert(Config.Constructor);
  for (const CXXMethodDecl *M : Config.Class->methods())
    if (M->size_overridden_methods() && !nameOf(M).empty() &&
        !llvm::is_contained(compat::GlobalISelHooks, nameOf(M)))
      Reached.insert(M);
  for (size_t I = 0; I != Reached.size(); ++I) {
    const auto *Defined =
        cast_or_null<CXXMethodDecl>(Reached[I]->getDefinition());
    if (!Defined || !S.has(*Defined))
      return S.refuse(Reached[I]->getLocation(), "elsewhere",
                      nameOf(Reached[I]) + " is defined in another file",
                      "move its definition into this one");
    if (I)
      Config.Methods.push_back(Defined);
    for (const auto *Call : nodesIn<CXXMemberCallExpr>(Defined->getBody()))
      if (isOwnCall(*Call) &&
          Call->getMethodDecl()->getParent() == Config.Class)
        Reached.insert(Call->getMethodDecl()->getCanonicalDecl());
  }
  llvm::sort(Config.Methods, [&](const Decl *A, const Decl *B) {
    return S.spanOf(*A).Begin < S.spanOf(*B).Begin;
  });
  return Error::success();
}

Expected<PassConfig> porter::readPassConfig(const Source &S) {
  std::vector<PassConfig> Found;
  for (const auto *New : S.findAll<CXXNewExpr>())
    if (const auto *Creator = dyn_cast<CXXMethodDecl>(&S.functionOf(*New));
        nameOf(Creator) == "createPassConfig" && New->getConstructExpr())
      Found.push_back(
          {New->getAllocatedType()->getAsCXXRecordDecl(),
           cast_or_null<CXXConstructorDecl>(
               New->getConstructExpr()->getConstructor()->getDefinition()),
           Creator});
  auto Refuse = [&](const Decl *D, const Twine &Reason) {
    return S.refuse(D ? D->getLocation() : S.locationOf(0), "pipeline", Reason,
                    "write the backend's CodeGenPassBuilder by hand");
  };
  if (Found.size() != 1)
    return Refuse(nullptr, "it does not make exactly one TargetPassConfig");
  PassConfig &Config = Found.front();
  if (cast<CompoundStmt>(Config.Creator->getBody())->size() != 1)
    return Refuse(Config.Creator, "createPassConfig does more than make it");
  if (!Config.Constructor || Config.Constructor->isImplicit() ||
      Config.Constructor->getNumParams() != 2 || !Config.Class->field_empty() ||
      Config.Class->getNumBases() != 1 ||
      !isLLVM(Config.Class->bases_begin()->getType()->getAsCXXRecordDecl(),
              "TargetPassConfig"))
    return Refuse(Config.Class, "it has data or a base class of its own, or an "
                                "unusual constructor");
  if (Error E = findMethods(S, Config))
    return E;
  Config.Allocators = findAllocators(S);
  return Config;
}
