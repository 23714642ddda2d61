#include "Porter/CarriedState.h"
#include "Porter/Resets.h"
#include "clang/AST/StmtCXX.h"
#include "llvm/ADT/SmallBitVector.h"
#include "llvm/ADT/SmallPtrSet.h"
#include <map>

using namespace clang;
using namespace passport;
using namespace passport::porter;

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
  unsigned Count = 0;
  for (const FunctionDecl *F : S.Functions)
    forEach<MemberExpr>(isa<CXXConstructorDecl>(F) ? nullptr : F->getBody(),
                        [&](const MemberExpr &Use) {
                          Count +=
                              Use.getMemberDecl() == &Field && mayWrite(S, Use);
                        });
  return Count;
}

namespace {

using Fields = llvm::SmallBitVector;

/// What holds at one point of a method, on every path from its start.
struct Flow {
  /// Reset since the start; empty now; perhaps changed and not emptied since.
  Fields Reset, Empty, Changed;
  bool IsReached = true;

  void join(const Flow &Other) {
    if (!IsReached) {
      *this = Other;
    } else if (Other.IsReached) {
      Reset &= Other.Reset;
      Empty &= Other.Empty;
      Changed |= Other.Changed;
    }
  }
};

struct Summary {
  /// Perhaps read before the method resets them.
  Fields Exposed;
  Flow AtExit;
};

class Walker {
public:
  Walker(const Source &S, const LegacyPass &P)
      : S(S), P(P), Size(P.Class->getNumFields()) {}

  Summary summarize(const FunctionDecl &Method);

  /// A second round sees through recursion.
  llvm::SmallPtrSet<const FunctionDecl *, 16> Visited;

private:
  struct Frame {
    Summary Result;
    Flow Now;
    /// Where break and continue lead, and where a case starts from.
    Flow Leaving, AtSwitch;
  };

  Flow start(bool IsReached) const {
    return {Fields(Size), Fields(Size), Fields(Size), IsReached};
  }
  const FieldDecl *fieldOf(const Expr *E) const;
  const FieldDecl *findDrained(const Stmt &Loop) const;
  void walk(const Stmt *Node, Frame &F);
  void walkMaybe(ArrayRef<const Stmt *> Nodes, Frame &F);
  bool walkControl(const Stmt &Node, Frame &F);
  bool walkReset(const Stmt &Node, Frame &F);
  void call(const FunctionDecl &Method, Frame &F);
  static void use(const Fields &Used, Frame &F);

  const Source &S;
  const LegacyPass &P;
  unsigned Size;
  std::map<const FunctionDecl *, Summary> Summaries;
};

} // namespace

const FieldDecl *Walker::fieldOf(const Expr *E) const {
  const auto *Field = dyn_cast_or_null<FieldDecl>(referent(E));
  return Field && P.owns(*Field) ? Field : nullptr;
}

/// The member of `while (!Member.empty())`, if nothing breaks out of a loop
/// there.
const FieldDecl *Walker::findDrained(const Stmt &Loop) const {
  const Expr *Test = nullptr;
  if (const auto *While = dyn_cast<WhileStmt>(&Loop))
    Test = While->getCond();
  if (const auto *Do = dyn_cast<DoStmt>(&Loop))
    Test = Do->getCond();
  const auto *Not = dyn_cast_or_null<UnaryOperator>(Test);
  const auto *Call = Not && Not->getOpcode() == UO_LNot
                         ? dyn_cast<CXXMemberCallExpr>(Not->getSubExpr())
                         : nullptr;
  if (!Call || nameOf(Call->getMethodDecl()) != "empty" ||
      !isContainer(S, *Call->getMethodDecl()) ||
      Call->getImplicitObjectArgument()->getType()->isPointerType() ||
      anyIn<BreakStmt>(&Loop, [](const BreakStmt &) { return true; }))
    return nullptr;
  return fieldOf(Call->getImplicitObjectArgument());
}

void Walker::use(const Fields &Used, Frame &F) {
  F.Result.Exposed |= Used & ~F.Now.Reset;
  F.Now.Changed |= Used;
  F.Now.Empty.reset(Used);
}

void Walker::call(const FunctionDecl &Method, Frame &F) {
  Summary Callee = summarize(Method);
  F.Result.Exposed |= Callee.Exposed & ~F.Now.Reset;
  F.Now.Reset |= Callee.AtExit.Reset;
  F.Now.Empty.reset(Callee.AtExit.Changed) |= Callee.AtExit.Empty;
  F.Now.Changed.reset(Callee.AtExit.Empty) |= Callee.AtExit.Changed;
}

/// Code that runs any number of times.
void Walker::walkMaybe(ArrayRef<const Stmt *> Nodes, Frame &F) {
  Flow Outer = std::exchange(F.Leaving, start(false));
  for (int Round = 0; Round != 2; ++Round) {
    Flow Before = F.Now;
    for (const Stmt *Node : Nodes)
      walk(Node, F);
    F.Now.join(Before);
    F.Now.join(F.Leaving);
  }
  F.Leaving = std::move(Outer);
}

bool Walker::walkControl(const Stmt &Node, Frame &F) {
  auto Branch = [&](const Stmt *Then, const Stmt *Else) {
    Flow Other = F.Now;
    walk(Then, F);
    std::swap(Other, F.Now);
    walk(Else, F);
    F.Now.join(Other);
  };
  if (const auto *If = dyn_cast<IfStmt>(&Node)) {
    walk(If->getInit(), F);
    walk(If->getConditionVariableDeclStmt(), F);
    walk(If->getCond(), F);
    Branch(If->getThen(), If->getElse());
  } else if (const auto *Choice = dyn_cast<ConditionalOperator>(&Node)) {
    walk(Choice->getCond(), F);
    Branch(Choice->getTrueExpr(), Choice->getFalseExpr());
  } else if (const auto *Logic = dyn_cast<BinaryOperator>(&Node);
             Logic && Logic->isLogicalOp()) {
    walk(Logic->getLHS(), F);
    Branch(Logic->getRHS(), nullptr);
  } else if (const auto *Switch = dyn_cast<SwitchStmt>(&Node)) {
    for (const Stmt *Head : Switch->children())
      walk(Head == Switch->getBody() ? nullptr : Head, F);
    Flow Outer = std::exchange(F.AtSwitch, F.Now);
    walkMaybe(Switch->getBody(), F);
    F.AtSwitch = std::move(Outer);
  } else if (const auto *Case = dyn_cast<SwitchCase>(&Node)) {
    F.Now.join(F.AtSwitch);
    walk(Case->getSubStmt(), F);
  } else if (const auto *For = dyn_cast<ForStmt>(&Node)) {
    walk(For->getInit(), F);
    walkMaybe(
        {For->getConditionVariableDeclStmt(), For->getCond(), For->getBody()},
        F);
    walkMaybe(For->getInc(), F);
  } else if (isa<WhileStmt, DoStmt, CXXForRangeStmt>(Node)) {
    walkMaybe(llvm::to_vector(Node.children()), F);
    if (const FieldDecl *Drained = findDrained(Node)) {
      F.Now.Empty.set(Drained->getFieldIndex());
      F.Now.Changed.reset(Drained->getFieldIndex());
    }
  } else if (const auto *Lambda = dyn_cast<LambdaExpr>(&Node)) {
    for (const Expr *Value : Lambda->capture_inits())
      walk(isa_and_nonnull<CXXThisExpr>(Value) ? nullptr : Value, F);
    Flow AtExit = F.Result.AtExit;
    walkMaybe(Lambda->getBody(), F);
    F.Now.join(std::exchange(F.Result.AtExit, AtExit));
  } else if (isa<ReturnStmt, BreakStmt, ContinueStmt>(Node)) {
    for (const Stmt *Value : Node.children())
      walk(Value, F);
    // A continue may leave a switch for its loop, so it counts as going on too.
    (isa<ReturnStmt>(Node) ? F.Result.AtExit : F.Leaving).join(F.Now);
    F.Now.IsReached &= isa<ContinueStmt>(Node);
  } else {
    return false;
  }
  return true;
}

/// An assignment, or a method by which one of LLVM's classes starts afresh.
bool Walker::walkReset(const Stmt &Node, Frame &F) {
  const Expr *Target = nullptr;
  SmallVector<const Expr *> Values;
  bool Empties = false;
  if (const auto *Set = dyn_cast<BinaryOperator>(&Node);
      Set && Set->getOpcode() == BO_Assign) {
    Target = Set->getLHS();
    Values = {Set->getRHS()};
  } else if (const auto *Set = dyn_cast<CXXOperatorCallExpr>(&Node);
             Set && Set->getOperator() == OO_Equal &&
             replacesAll(S, Set->getDirectCallee())) {
    Target = Set->getArg(0);
    Values = {Set->getArg(1)};
  } else if (const auto *Call = dyn_cast<CXXMemberCallExpr>(&Node);
             Call && Call->getMethodDecl() &&
             !Call->getImplicitObjectArgument()->getType()->isPointerType()) {
    const CXXMethodDecl &Method = *Call->getMethodDecl();
    StringRef Name = nameOf(&Method);
    bool IsKnown = isContainer(S, Method);
    Empties = clearsAll(S, Method) || (IsKnown && Name == "clear") ||
              (Name == "reset" && !Call->getNumArgs() &&
               Method.getParent()->isInStdNamespace());
    if (Empties || startsAfresh(Method) || (IsKnown && Name == "assign"))
      Target = Call->getImplicitObjectArgument();
    llvm::append_range(Values, Call->arguments());
  }
  const FieldDecl *Field = Target ? fieldOf(Target) : nullptr;
  // A base class's method resets only that part.
  if (!Field || Field->getType()->isReferenceType() ||
      hasOwnFieldsBeside(S, *Field, *Target))
    return false;
  for (const Expr *Value : Values)
    walk(Value, F);
  unsigned Index = Field->getFieldIndex();
  F.Now.Reset.set(Index);
  F.Now.Empty[Index] = Empties;
  F.Now.Changed[Index] = !Empties;
  return true;
}

void Walker::walk(const Stmt *Node, Frame &F) {
  if (!Node || walkControl(*Node, F) || walkReset(*Node, F))
    return;
  if (const auto *Member = dyn_cast<MemberExpr>(Node)) {
    if (const FieldDecl *Field = fieldOf(Member))
      use(Fields(Size).set(Field->getFieldIndex()), F);
    const CXXRecordDecl *Holder =
        dyn_cast<CXXRecordDecl>(Member->getMemberDecl()->getDeclContext());
    // Another base class may call back.
    if (isa<CXXThisExpr>(Member->getBase()->IgnoreParenImpCasts()) && Holder &&
        (isLLVM(Holder, "Pass") || derivesFrom(*Holder, "Pass")))
      return;
  }
  // Nothing is known of code that has the whole object, or of a goto.
  if (isa<GotoStmt>(Node))
    F.Now.Reset.reset();
  if (isa<GotoStmt, CXXThisExpr>(Node))
    use(Fields(Size, true), F);

  for (const Stmt *Child : Node->children())
    walk(Child, F);
  if (const auto *Call = dyn_cast<CallExpr>(Node))
    if (const FunctionDecl *Callee = Call->getDirectCallee();
        Callee && P.owns(*Callee))
      call(*Callee, F);
}

Summary Walker::summarize(const FunctionDecl &Method) {
  const FunctionDecl *Defined = Method.getDefinition();
  if (!Defined)
    return {Fields(Size, true),
            {Fields(Size), Fields(Size), Fields(Size, true)}};
  Summaries.try_emplace(Defined, Summary{Fields(Size), start(true)});
  if (Visited.insert(Defined).second) {
    Frame F{
        {Fields(Size), start(false)}, start(true), start(false), start(false)};
    walk(Defined->getBody(), F);
    F.Result.AtExit.join(F.Now);
    Summaries[Defined] = std::move(F.Result);
  }
  return Summaries[Defined];
}

/// Whether a constructor's body names it, or initializes it as \p Counts says.
static bool isSetByConstructor(
    const LegacyPass &P, const FieldDecl &Field,
    llvm::function_ref<bool(const CXXCtorInitializer &)> Counts) {
  return llvm::any_of(P.Class->ctors(), [&](const CXXConstructorDecl *C) {
    const auto *Defined = cast_or_null<CXXConstructorDecl>(C->getDefinition());
    return Defined &&
           (mentions(Defined->getBody(), &Field) ||
            llvm::any_of(Defined->inits(), [&](const CXXCtorInitializer *I) {
              return I->getMember() == &Field && Counts(*I);
            }));
  });
}

static bool startsFilled(const LegacyPass &P, const FieldDecl &Field) {
  return Field.hasInClassInitializer() ||
         isSetByConstructor(P, Field,
                            std::mem_fn(&CXXCtorInitializer::isWritten));
}

/// Whether a lambda, a pointer or a reference may change it behind the walker's
/// back.
static bool escapes(const Source &S, const FieldDecl &Field) {
  auto IsHandedOut = [&](const CXXThisExpr &This) {
    return This.getType()->getPointeeCXXRecordDecl() == Field.getParent() &&
           !isa_and_nonnull<MemberExpr, LambdaExpr>(S.parentOf(This));
  };
  return llvm::any_of(S.Functions, [&](const FunctionDecl *F) {
    return anyIn<CXXThisExpr>(F->getBody(), IsHandedOut) ||
           anyIn<MemberExpr>(F->getBody(), [&](const MemberExpr &Use) {
             if (Use.getMemberDecl() != &Field || !mayWrite(S, Use))
               return false;
             const Stmt *User = S.parentOf(Use);
             for (const Stmt *Above = User; Above; Above = S.parentOf(*Above))
               if (isa<LambdaExpr>(Above))
                 return true;
             const auto *Call = dyn_cast_or_null<CallExpr>(User);
             if (isa_and_nonnull<DeclStmt>(User))
               return !isa_and_nonnull<CXXForRangeStmt>(S.parentOf(*User));
             return !isa_and_nonnull<MemberExpr, CXXOperatorCallExpr>(User) &&
                    !(Call && (Call->getType()->isVoidType() ||
                               Call->getType()->isArithmeticType()));
           });
  });
}

/// Whether it is made with a way to another member, which hides their uses.
static bool startsAsAlias(const LegacyPass &P, const FieldDecl &Field) {
  auto NamesObject = [](const Stmt *Value) {
    return anyIn<CXXThisExpr>(Value, [](const CXXThisExpr &) { return true; });
  };
  if (Field.getType()->isArithmeticType() || Field.getType()->isEnumeralType())
    return false;
  return NamesObject(Field.getInClassInitializer()) ||
         isSetByConstructor(P, Field, [&](const CXXCtorInitializer &I) {
           return NamesObject(I.getInit());
         });
}

std::vector<const FieldDecl *> porter::findCarriedState(const Source &S,
                                                        const LegacyPass &P) {
  Walker Methods(S, P);
  Methods.summarize(*P.findRun());
  Methods.Visited.clear();
  Summary Run = Methods.summarize(*P.findRun());
  if (const CXXMethodDecl *Release = P.findOverride("releaseMemory")) {
    Summary After = Methods.summarize(*Release);
    Run.AtExit.Changed.reset(After.AtExit.Empty) |= After.AtExit.Changed;
  }

  std::vector<const FieldDecl *> Carried;
  for (const FieldDecl *Field : P.Class->fields())
    if (unsigned Index = Field->getFieldIndex();
        startsAsAlias(P, *Field) ||
        (showsStorage(S, *Field) && countWrites(S, *Field)) ||
        (Run.Exposed[Index] && !Field->getType()->isReferenceType() &&
         countWrites(S, *Field) &&
         (Run.AtExit.Changed[Index] || startsFilled(P, *Field) ||
          escapes(S, *Field))))
      Carried.push_back(Field);
  return Carried;
}
