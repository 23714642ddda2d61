#include "Porter/Read/Usage.h"

using namespace clang;
using namespace passport;
using namespace passport::porter;

static bool isSame(const Analysis &A, const Analysis &B) {
  return A.Wrapper == B.Wrapper ||
         (!A.New.empty() && A.New == B.New && A.IsLazy == B.IsLazy);
}

const Claim *Usage::findRequired(const Analysis &A) const {
  auto Found =
      llvm::find_if(Required, [&](const Claim &C) { return isSame(C.Of, A); });
  return Found == Required.end() ? nullptr : &*Found;
}

static Condition either(const Condition &A, const Condition &B) {
  return A.empty() || B.empty() ? "" : "(" + A + " || " + B + ")";
}

static Condition both(const Condition &A, const Condition &B) {
  return A.empty() ? B : A + " && " + B;
}

static void addClaim(std::vector<Claim> &Claims, Claim New) {
  for (Claim &Old : Claims)
    if (isSame(Old.Of, New.Of)) {
      Old.When = either(Old.When, New.When);
      return;
    }
  Claims.push_back(std::move(New));
}

/// Returns whether it is understood.
static bool readCall(const Source &S, const CallExpr &Call,
                     const Condition &When, Usage &Found) {
  StringRef Name = nameOf(Call.getDirectCallee());
  const auto *Member = dyn_cast<CXXMemberCallExpr>(&Call);
  // The base class keeps the IR's analyses, as the new pass will.
  if ((Member && Name == "getAnalysisUsage") ||
      Name == "getSelectionDAGFallbackAnalysisUsage")
    return true;
  if (!Member || !isLLVM(Member->getRecordDecl(), "AnalysisUsage"))
    return false;
  if (const auto *Earlier = dyn_cast<CallExpr>(
          Member->getImplicitObjectArgument()->IgnoreParenImpCasts());
      Earlier && !readCall(S, *Earlier, When, Found))
    return false;

  if (Name == "setPreservesCFG" || Name == "setPreservesAll") {
    std::optional<Condition> &Slot =
        Name.ends_with("All") ? Found.PreservesAll : Found.PreservesCFG;
    Slot = Slot ? either(*Slot, When) : When;
    return true;
  }
  if (Name.starts_with("addUsedIfAvailable"))
    return true;

  const CXXRecordDecl *Wrapper = classArgument(Call);
  const ValueDecl *ID = Call.getNumArgs() ? referent(Call.getArg(0)) : nullptr;
  if (nameOf(ID) == "ID")
    Wrapper = dyn_cast<CXXRecordDecl>(ID->getDeclContext());
  if (!Wrapper && !ID)
    return false;
  addClaim(Name.starts_with("addRequired") ? Found.Required : Found.Preserved,
           {Wrapper ? describeAnalysis(S, *Wrapper)
                    : describeAnalysisID(S, nameOf(ID)),
            When, Call.getExprLoc()});
  return true;
}

static Condition asOperand(const Source &S, const Expr &Test) {
  const Expr *Written = Test.IgnoreUnlessSpelledInSource();
  const auto *Operator = dyn_cast<CXXOperatorCallExpr>(Written);
  bool IsCompound = isa<BinaryOperator, ConditionalOperator>(Written) ||
                    (Operator && Operator->isInfixBinaryOp());
  std::string Text = S.textOf(Test).str();
  return IsCompound ? "(" + Text + ")" : Text;
}

static void readStatement(const Source &S, const Stmt *Node,
                          const Condition &When, Usage &Found) {
  if (!Node || Found.Unread)
    return;
  const auto *If = dyn_cast<IfStmt>(Node);
  const auto *E = dyn_cast<Expr>(Node);
  const auto *Call = E ? dyn_cast<CallExpr>(E->IgnoreImplicit()) : nullptr;
  if (isa<CompoundStmt, NullStmt>(Node)) {
    for (const Stmt *Child : Node->children())
      readStatement(S, Child, When, Found);
  } else if (If && !If->getInit() && !If->getConditionVariable()) {
    Condition Test = asOperand(S, *If->getCond());
    readStatement(S, If->getThen(), both(When, Test), Found);
    readStatement(S, If->getElse(), both(When, "!" + Test), Found);
  } else if (!Call || !readCall(S, *Call, When, Found)) {
    Found.Unread = Node;
  }
}

Usage porter::readUsage(const Source &S, const LegacyPass &P) {
  Usage Found;
  if (const CXXMethodDecl *Method = P.findOverride("getAnalysisUsage"))
    readStatement(S, Method->getBody(), "", Found);
  // What has no new form cannot be kept, and a lazy result is its own copy.
  llvm::erase_if(Found.Preserved, [&](const Claim &C) {
    return C.Of.New.empty() || C.Of.IsLazy || C.Of.IsImmutable ||
           C.Of.On != P.On;
  });
  return Found;
}
