// A pass reaches the legacy manager only through methods of Pass, or by handing
// out `this`. So each of those is looked at. A fetched wrapper is followed up
// the syntax tree, and through local variables, until it gives its result.
// Every use of a wrapper either becomes a site or is refused, so none outlives
// the port.

#include "Porter/Read/Inputs.h"
#include "llvm/ADT/SmallPtrSet.h"

using namespace clang;
using namespace passport;
using namespace passport::porter;

static bool isOfPass(const CXXMethodDecl *M) {
  return M && isRootPass(M->getParent());
}

bool porter::isFetch(const CallExpr &Call) {
  const auto *Callee = dyn_cast_or_null<CXXMethodDecl>(Call.getDirectCallee());
  return isOfPass(Callee) && classArgument(Call) &&
         llvm::is_contained({"getAnalysis", "getAnalysisIfAvailable"},
                            nameOf(Callee));
}

bool porter::isGuardedFetch(const Source &S, const CallExpr &Call) {
  const auto *Choice = dyn_cast_or_null<ConditionalOperator>(S.parentOf(Call));
  return Choice && S.hasToken(S.spanOf(*Choice->getCond()), "getResolver");
}

/// Whether \p E can be traced to the parameter of run, or is a part of that.
/// The port fetches analyses for that function only.
static bool isCurrentFunction(const Source &S, const LegacyPass &P,
                              const Expr *E,
                              llvm::SmallPtrSetImpl<const Decl *> &Seen) {
  E = E->IgnoreUnlessSpelledInSource()->IgnoreParenCasts();
  if (isa<CXXNullPtrLiteralExpr>(E))
    return true;
  if (const auto *Unary = dyn_cast<UnaryOperator>(E))
    return isCurrentFunction(S, P, Unary->getSubExpr(), Seen);
  // A pass sees the blocks and instructions of its own function only.
  if (const auto *Call = dyn_cast<CXXMemberCallExpr>(E))
    return llvm::is_contained({"getFunction", "getParent"},
                              nameOf(Call->getMethodDecl())) &&
           llvm::is_contained({"MachineFunction", "BasicBlock", "Instruction"},
                              nameOf(Call->getMethodDecl()->getParent()));
  const ValueDecl *D = referent(E);
  if (!D || D == P.Run->getParamDecl(0) || !Seen.insert(D).second)
    return D;

  std::vector<const Expr *> Values;
  if (const auto *Parameter = dyn_cast<ParmVarDecl>(D)) {
    for (const auto *Call : S.findAll<CallExpr>())
      if (const FunctionDecl *Callee = Call->getDirectCallee();
          Callee && Callee->getDefinition() == D->getDeclContext())
        Values.push_back(Call->getArg(Parameter->getFunctionScopeIndex() +
                                      isa<CXXOperatorCallExpr>(Call)));
  } else if (const auto *Local = dyn_cast<VarDecl>(D);
             Local && Local->hasInit()) {
    Values.push_back(Local->getInit());
  }
  for (const auto *Set : S.findAll<BinaryOperator>())
    if (Set->isAssignmentOp() && referent(Set->getLHS()) == D)
      Values.push_back(Set->getRHS());
  return !Values.empty() && llvm::all_of(Values, [&](const Expr *Value) {
    return isCurrentFunction(S, P, Value, Seen);
  });
}

namespace {
struct InputFinder {
  Input &findInput(Input New);
  Error readCall(const CXXMemberCallExpr &Call);
  Error readFetch(const CXXMemberCallExpr &Call);
  Error readThis(const CXXThisExpr &This);
  Error followWrapper(const Expr &Wrapper, Input &I);
  Error followMethod(const Expr &Wrapper, const MemberExpr &Method, Input &I);
  Error followVariable(const DeclStmt &Declaration, Input &I);
  void addResult(const Expr &Result, Input &I, std::string Cast);
  void addResultFor(const Expr &Subject, const Expr &Result,
                    const Analysis &Of);
  Input::Site makeSite(const Expr &Node, bool WantsPointer = false,
                       std::string Cast = "") const {
    return {S.spanOf(Node), WantsPointer,
            &S.functionOf(Node) == P.Run && !S.isInLambda(Node), &Node,
            std::move(Cast)};
  }
  bool isOfCurrentFunction(const CallExpr &Call) const {
    llvm::SmallPtrSet<const Decl *, 8> Seen;
    return P.Run && isCurrentFunction(S, P, Call.getArg(0), Seen);
  }
  Error refuseUse(const Stmt &Use, const Input &I) const;

  const Source &S;
  const LegacyPass &P;
  const Usage &U;
  Inputs Found{};
};
} // namespace

Error InputFinder::refuseUse(const Stmt &Use, const Input &I) const {
  if (I.Of.IsTarget)
    return S.refuse(
        Use.getBeginLoc(), "pass-config",
        "it needs TargetPassConfig itself, and the new manager has none",
        "make what it learns there an argument of the constructor");
  return S.refuse(Use.getBeginLoc(), "wrapper",
                  "it uses " + I.Of.Wrapper +
                      " itself, and not only its result",
                  "call " + I.Of.Getter + "() where the analysis is fetched");
}

/// Takes in as much as one pointer can replace: `&W->get()`, and then
/// `W ? &W->get() : nullptr`.
void InputFinder::addResult(const Expr &Result, Input &I, std::string Cast) {
  const auto *Address = dyn_cast_or_null<UnaryOperator>(S.parentOf(Result));
  if (!Address || Address->getOpcode() != UO_AddrOf || !Cast.empty())
    return I.Sites.push_back(
        makeSite(Result, /*WantsPointer=*/false, std::move(Cast)));

  const auto *Choice =
      dyn_cast_or_null<ConditionalOperator>(S.parentOf(*Address));
  if (!Choice || I.Sites.empty() ||
      I.Sites.back().Node != Choice->getCond()->IgnoreParenImpCasts() ||
      !Choice->getFalseExpr()->IgnoreParenImpCasts()->isNullPointerConstant(
          S.Context, Expr::NPC_NeverValueDependent))
    return I.Sites.push_back(makeSite(*Address, /*WantsPointer=*/true));
  I.Sites.back() = makeSite(*Choice, /*WantsPointer=*/true);
}

void InputFinder::addResultFor(const Expr &Subject, const Expr &Result,
                               const Analysis &Of) {
  Input &I = findInput({Input::PerFunction, Of, "", {}});
  addResult(Result, I, "");
  I.Sites.back().Subject = Subject.IgnoreImpCasts();
}

/// Whether the result has the same method as its wrapper.
static bool isForwarded(const Source &S, const CXXMethodDecl &Method,
                        const Analysis &A) {
  if (A.IsTarget)
    return nameOf(&Method) == "getOptLevel";
  return A.ResultClass && !Method.isVirtual() &&
         llvm::any_of(A.ResultClass->methods(), [&](const CXXMethodDecl *Own) {
           return Own->getDeclName() == Method.getDeclName() &&
                  S.Context.hasSameType(Own->getType(), Method.getType());
         });
}

/// Whether the result has that method, but for a module as first parameter.
static bool isForwardedForModule(const CXXMethodDecl &Method,
                                 const Analysis &A) {
  return A.TakesModule && Method.getNumParams() > 1 &&
         isLLVM(Method.getParamDecl(0)->getType()->getPointeeCXXRecordDecl(),
                "Module") &&
         llvm::any_of(A.ResultClass->methods(), [&](const CXXMethodDecl *Own) {
           return Own->getDeclName() == Method.getDeclName() &&
                  Own->getNumParams() + 1 == Method.getNumParams();
         });
}

/// Whether \p Use would not compile if it were const.
static bool needsMutable(const Source &S, const Expr &Use) {
  const Stmt *User = S.Parents->getParentIgnoreParens(&Use);
  if (const auto *Cast = dyn_cast_or_null<ImplicitCastExpr>(User))
    return !Cast->getType().isConstQualified() && needsMutable(S, *Cast);
  if (const auto *Member = dyn_cast_or_null<MemberExpr>(User))
    return isa<CXXMethodDecl>(Member->getMemberDecl());
  const auto *Local = dyn_cast_or_null<DeclStmt>(User);
  if (!Local || !Local->isSingleDecl())
    return isa_and_nonnull<CallExpr, CXXConstructExpr>(User);
  const auto *Variable = cast<VarDecl>(Local->getSingleDecl());
  return !Variable->getType()->getContainedAutoType() ||
         llvm::any_of(S.usesOf(*Variable),
                      [&](const Expr *Next) { return needsMutable(S, *Next); });
}

Input &InputFinder::findInput(Input New) {
  for (Input &Known : Found.List)
    if (Known.Is == New.Is && Known.Of.Wrapper == New.Of.Wrapper &&
        Known.Of.Getter == New.Of.Getter)
      return Known;
  return Found.List.emplace_back(std::move(New));
}

Error InputFinder::followMethod(const Expr &Wrapper, const MemberExpr &Method,
                                Input &I) {
  const auto *Call = dyn_cast_or_null<CXXMemberCallExpr>(S.parentOf(Method));
  StringRef Name = nameOf(Method.getMemberDecl());
  if (Call && isForwarded(S, *Call->getMethodDecl(), I.Of)) {
    I.Sites.push_back(makeSite(Wrapper, Method.isArrow()));
    return Error::success();
  }
  if (Call && isForwardedForModule(*Call->getMethodDecl(), I.Of)) {
    I.Sites.push_back(makeSite(Wrapper, Method.isArrow()));
    Found.ModuleArguments.push_back(
        {S.spanOf(*Call->getArg(0)).Begin, S.spanOf(*Call->getArg(1)).Begin});
    return Error::success();
  }
  if (Call && I.Of.IsTarget && Name.starts_with("get") &&
      Call->getMethodDecl()->isConst() && !Call->getNumArgs() &&
      Call->getType()->isBuiltinType()) {
    Input Value;
    Value.Is = Input::Configured;
    Value.Of.Wrapper = I.Of.Wrapper;
    Value.Of.Getter = Name;
    Value.Of.Result = S.spell(Call->getType());
    findInput(std::move(Value)).Sites.push_back(makeSite(*Call));
    return Error::success();
  }
  if (!Call || Name != I.Of.Getter)
    return refuseUse(Method, I);
  if (I.Of.GivesPointer) {
    I.Sites.push_back(makeSite(*Call, /*WantsPointer=*/true));
    return Error::success();
  }
  if (I.Of.TakesFunction &&
      (P.On == Unit::Module || !isOfCurrentFunction(*Call))) {
    if (I.Is == Input::IfAvailable || !I.Of.IsImmutable)
      return S.refuse(Call->getExprLoc(), "other-function",
                      "it may ask for " + I.Of.Result + " of another function",
                      "name the function that the pass runs on, or port this "
                      "pass by hand");
    addResultFor(*Call->getArg(0), *Call, I.Of);
    return Error::success();
  }
  const CXXRecordDecl *Wanted = I.Of.IsTarget ? classArgument(*Call) : nullptr;
  addResult(*Call, I,
            Wanted && !isLLVM(Wanted, "TargetMachine") ? S.spell(*Wanted) : "");
  I.Sites.back().IsMutable = Wanted && needsMutable(S, *Call);
  return Error::success();
}

Error InputFinder::followVariable(const DeclStmt &Declaration, Input &I) {
  const Stmt *Holder = S.parentOf(Declaration);
  const auto *If = dyn_cast_or_null<IfStmt>(Holder);
  bool IsTest = If && If->getConditionVariableDeclStmt() == &Declaration;
  if (!Declaration.isSingleDecl() ||
      (!IsTest && !isa_and_nonnull<CompoundStmt>(Holder)))
    return refuseUse(Declaration, I);
  const auto *Variable = cast<VarDecl>(Declaration.getSingleDecl());
  if (!IsTest)
    Found.Dropped.push_back(&Declaration);

  for (const Expr *Use : S.usesOf(*Variable)) {
    // An implicit capture is at no place in the text.
    if (isa_and_nonnull<LambdaExpr>(S.parentOf(*Use)))
      continue;
    if (Error E = followWrapper(*Use, I))
      return E;
    if (IsTest && Use == If->getCond()->IgnoreImpCasts())
      I.Sites.back().Text = S.spanOf(Variable->getSourceRange());
  }
  return Error::success();
}

/// \p Wrapper is the legacy wrapper, or a pointer to it.
Error InputFinder::followWrapper(const Expr &Wrapper, Input &I) {
  const Stmt *User = S.parentOf(Wrapper);
  if (const auto *Method = dyn_cast_or_null<MemberExpr>(User))
    return followMethod(Wrapper, *Method, I);
  if (const auto *Declaration = dyn_cast_or_null<DeclStmt>(User))
    return followVariable(*Declaration, I);
  if (const auto *Unary = dyn_cast_or_null<UnaryOperator>(User);
      Unary && llvm::is_contained({UO_AddrOf, UO_Deref}, Unary->getOpcode()))
    return followWrapper(*Unary, I);

  const auto *Binary = dyn_cast_or_null<BinaryOperator>(User);
  bool IsTested = Binary && Binary->isEqualityOp();
  for (const Stmt *Above = S.Parents->getParent(&Wrapper); Above != User;
       Above = S.Parents->getParent(Above))
    if (const auto *Cast = dyn_cast<ImplicitCastExpr>(Above))
      IsTested |= Cast->getCastKind() == CK_PointerToBoolean;
  if (!IsTested)
    return refuseUse(Wrapper, I);
  I.Sites.push_back(makeSite(Wrapper, /*WantsPointer=*/true));
  return Error::success();
}

Error InputFinder::readFetch(const CXXMemberCallExpr &Call) {
  Input New;
  New.Of = describeAnalysis(S, *classArgument(Call));
  auto Promise = llvm::find_if(
      U.Required, [&](const Claim &C) { return C.Of.isSame(New.Of); });
  bool IsPromised = Promise != U.Required.end();
  if (nameOf(Call.getMethodDecl()) != "getAnalysis")
    New.Is = Input::IfAvailable;
  else if (New.Of.IsLazy || (!IsPromised && !New.Of.IsImmutable))
    New.Is = Input::OnDemand;
  else if (IsPromised)
    New.When = Promise->When;
  // A module pass has a function's analysis made each time that it asks.
  const auto *Getter = dyn_cast_or_null<MemberExpr>(S.parentOf(Call));
  if (Call.getNumArgs() && New.Of.On == Unit::Function && Getter &&
      nameOf(Getter->getMemberDecl()) == New.Of.Getter &&
      isa<CXXDefaultArgExpr>(Call.getArg(Call.getNumArgs() - 1))) {
    addResultFor(*Call.getArg(0), *cast<Expr>(S.parentOf(*Getter)), New.Of);
    return Error::success();
  }
  if (New.Of.IsAbsent) {
    findInput(std::move(New))
        .Sites.push_back(makeSite(Call, /*WantsPointer=*/true));
    return Error::success();
  }
  bool IsOptional = New.Is == Input::IfAvailable;
  if (Call.getNumArgs() ||
      (IsOptional ? New.Of.IsLazy || New.Of.IsBoxed || !New.Of.OwnHeader.empty()
                  : New.Of.GivesPointer) ||
      (P.On == Unit::Function && New.Of.On == Unit::MachineFunction))
    return refuseUse(Call, New);

  return followWrapper(Call, findInput(std::move(New)));
}

Error InputFinder::readCall(const CXXMemberCallExpr &Call) {
  const CXXMethodDecl *Callee = Call.getMethodDecl();
  StringRef Name = nameOf(Callee);
  const Expr *Object = Call.getImplicitObjectArgument()->IgnoreParenImpCasts();
  if (Callee && P.owns(*Callee) && Name == "getPassName")
    Found.UsesPassName = true;
  if (!isOfPass(Callee) || Object->getBestDynamicClassType() != P.Class)
    return Error::success();

  if (!isa<CXXThisExpr>(Object) || !P.owns(S.functionOf(Call)))
    return S.refuse(Call.getExprLoc(), "outside",
                    "code outside the class calls " + Name + " on it",
                    "fetch that in the pass, and hand it to this code");
  if (isFetch(Call))
    return readFetch(Call);
  if (llvm::is_contained({"skipFunction", "skipModule", "skipLoop"}, Name) &&
      isOfCurrentFunction(Call))
    Found.Skips.push_back(makeSite(Call));
  else if (Name == "mustPreserveAnalysisID" &&
           nameOf(referent(Call.getArg(0))) == "LCSSAID")
    Found.LCSSATests.push_back(makeSite(Call));
  else if (Name == "mustPreserveAnalysisID" && S.macroOf(Call) == "assert")
    Found.Assertions.push_back(&Call);
  else if (Name == "dump" && P.findOverride("print"))
    Found.DumpCalls.push_back(&Call);
  else if (Name == nameOf(&S.functionOf(Call)))
    Found.BaseCalls.push_back(&Call);
  else
    return S.refuse(Call.getExprLoc(), "legacy-call",
                    "it calls " + Name +
                        ", which has no counterpart under the new manager",
                    "remove that call, or port this pass by hand");
  return Error::success();
}

static bool takesManager(const FunctionDecl &Callee, unsigned Index) {
  return llvm::any_of(Callee.getDeclContext()->lookup(Callee.getDeclName()),
                      [&](const NamedDecl *D) {
                        const auto *Other = dyn_cast<FunctionDecl>(D);
                        if (!Other || Index >= Other->getNumParams())
                          return false;
                        QualType Type = Other->getParamDecl(Index)->getType();
                        return Type->isReferenceType() &&
                               isLLVM(Type->getPointeeCXXRecordDecl(),
                                      "AnalysisManager");
                      });
}

/// Whether \p Call does no more with \p Argument than to hand it on, among the
/// file's own functions.
static bool isUnread(const Source &S, const CallExpr &Call,
                     const Expr &Argument,
                     llvm::SmallPtrSetImpl<const Decl *> &Seen) {
  const FunctionDecl *Callee = Call.getDirectCallee()
                                   ? Call.getDirectCallee()->getDefinition()
                                   : nullptr;
  size_t Index =
      llvm::find_if(Call.arguments(),
                    [&](const Expr *Each) {
                      return Each->IgnoreParenImpCasts() == &Argument;
                    }) -
      Call.arg_begin();
  if (!Callee || !S.has(*Callee) || isa<CXXMethodDecl>(Callee) ||
      Callee->isTemplateInstantiation() || Index >= Callee->getNumParams() ||
      llvm::any_of(S.Skipped, [&](Span Hidden) {
        return S.spanOf(*Callee).contains(Hidden.Begin);
      }))
    return false;
  const ParmVarDecl *Parameter = Callee->getParamDecl(Index);
  return !Seen.insert(Parameter).second ||
         llvm::all_of(S.usesOf(*Parameter), [&](const Expr *Use) {
           const auto *Next = dyn_cast_or_null<CallExpr>(S.parentOf(*Use));
           return Next && isUnread(S, *Next, *Use, Seen);
         });
}

Error InputFinder::readThis(const CXXThisExpr &This) {
  const Expr *Argument = &This;
  if (const auto *Star = dyn_cast_or_null<UnaryOperator>(S.parentOf(This)))
    Argument = Star;
  const Stmt *User = S.parentOf(*Argument);
  const auto *Cast = dyn_cast_or_null<ImplicitCastExpr>(
      S.Parents->getParentIgnoreParens(Argument));
  if (!Cast || Cast->getCastKind() != CK_DerivedToBase ||
      isa_and_nonnull<MemberExpr>(User))
    return Error::success();
  const CXXRecordDecl *As =
      (*std::prev(Cast->path_end()))->getType()->getAsCXXRecordDecl();
  if (!isKindOf(As, "Pass"))
    return Error::success();

  const auto *Call = dyn_cast_or_null<CallExpr>(User);
  if (llvm::SmallPtrSet<const Decl *, 4> Seen;
      Call && isUnread(S, *Call, This, Seen)) {
    Found.UnreadArguments.push_back(&This);
    return Error::success();
  }
  if (const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr) {
    unsigned Index = llvm::find(Call->arguments(), Cast) - Call->arg_begin();
    bool TakesManager =
        P.On == Unit::MachineFunction && takesManager(*Callee, Index);
    // With no pass, the verifier only leaves out its checks of liveness.
    if (TakesManager || (nameOf(Callee) == "verify" && Argument == &This)) {
      Found.PassArguments.push_back({Call, Argument, TakesManager});
      return Error::success();
    }
  }
  return S.refuse(This.getLocation(), "this-as-pass",
                  "it hands itself to code that takes a legacy pass",
                  "have that code take the analyses that it needs");
}

Expected<Inputs> porter::findInputs(const Source &S, const LegacyPass &P,
                                    const Usage &U) {
  InputFinder Finder{S, P, U};
  for (const FunctionDecl *F : S.Functions) {
    if (P.owns(*F) && isDescription(nameOf(F)))
      continue;
    for (const auto *Node : nodesIn<Expr>(F->getBody())) {
      if (const auto *Call = dyn_cast<CXXMemberCallExpr>(Node))
        if (Error E = Finder.readCall(*Call))
          return E;
      if (const auto *This = dyn_cast<CXXThisExpr>(Node); This && P.owns(*F))
        if (Error E = Finder.readThis(*This))
          return E;
    }
  }
  return std::move(Finder.Found);
}
