#include "Porter/Usage.h"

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

static void allow(std::optional<Condition> &Slot, const Condition &When) {
  Slot = Slot ? either(*Slot, When) : When;
}

namespace {
struct UsageReader {
  Error read(const Stmt *Node, const Condition &When);
  Error readCall(const CallExpr &Call, const Condition &When);
  Error readBranches(const IfStmt &If, const Condition &When);
  Error refuse(const Stmt &Node) const {
    return S.refuse(Node.getBeginLoc(), "usage",
                    "getAnalysisUsage has a statement that is neither an if "
                    "nor a call on its AnalysisUsage",
                    "write its requirements out there, one call each");
  }

  const Source &S;
  Usage Found;
};
} // namespace

Error UsageReader::readCall(const CallExpr &Call, const Condition &When) {
  StringRef Name = nameOf(Call.getDirectCallee());
  const auto *Member = dyn_cast<CXXMemberCallExpr>(&Call);
  // The base class keeps the IR's analyses, as the new pass will.
  if (Member && Name == "getAnalysisUsage")
    return Error::success();
  if (Name == "getSelectionDAGFallbackAnalysisUsage")
    return Error::success();
  if (!Member || !isLLVM(Member->getRecordDecl(), "AnalysisUsage"))
    return refuse(Call);
  if (const auto *Earlier = dyn_cast<CallExpr>(
          Member->getImplicitObjectArgument()->IgnoreParenImpCasts()))
    if (Error E = readCall(*Earlier, When))
      return E;

  if (Name == "setPreservesCFG" || Name == "setPreservesAll") {
    allow(Name.ends_with("All") ? Found.PreservesAll : Found.PreservesCFG,
          When);
    return Error::success();
  }
  if (Name.starts_with("addUsedIfAvailable"))
    return Error::success();

  const CXXRecordDecl *Wrapper = classArgument(Call);
  const ValueDecl *ID = Call.getNumArgs() ? referent(Call.getArg(0)) : nullptr;
  if (nameOf(ID) == "ID")
    Wrapper = dyn_cast<CXXRecordDecl>(ID->getDeclContext());
  if (!Wrapper && !ID)
    return refuse(Call);
  addClaim(Name.starts_with("addRequired") ? Found.Required : Found.Preserved,
           {Wrapper ? describeAnalysis(S, *Wrapper)
                    : describeAnalysisID(S, nameOf(ID)),
            When, Call.getExprLoc()});
  return Error::success();
}

Error UsageReader::readBranches(const IfStmt &If, const Condition &When) {
  if (If.getInit() || If.getConditionVariable())
    return refuse(If);
  std::string Test = S.textOf(*If.getCond()).str();
  const Expr *Written = If.getCond()->IgnoreUnlessSpelledInSource();
  const auto *Operator = dyn_cast<CXXOperatorCallExpr>(Written);
  bool IsCompound = isa<BinaryOperator, ConditionalOperator>(Written) ||
                    (Operator && Operator->isInfixBinaryOp());
  std::string Operand = IsCompound ? "(" + Test + ")" : Test;
  if (Error E = read(If.getThen(), both(When, Operand)))
    return E;
  return read(If.getElse(), both(When, "!" + Operand));
}

Error UsageReader::read(const Stmt *Node, const Condition &When) {
  if (!Node || isa<NullStmt>(Node))
    return Error::success();
  if (const auto *Block = dyn_cast<CompoundStmt>(Node)) {
    for (const Stmt *Child : Block->body())
      if (Error E = read(Child, When))
        return E;
    return Error::success();
  }
  if (const auto *If = dyn_cast<IfStmt>(Node))
    return readBranches(*If, When);
  if (const auto *E = dyn_cast<Expr>(Node))
    if (const auto *Call = dyn_cast<CallExpr>(E->IgnoreImplicit()))
      return readCall(*Call, When);
  return refuse(*Node);
}

Expected<Usage> porter::readUsage(const Source &S, const LegacyPass &P) {
  UsageReader Reader{S, {}};
  if (const CXXMethodDecl *Method = P.findOverride("getAnalysisUsage"))
    if (Error E = Reader.read(Method->getBody(), ""))
      return E;
  // What has no new form cannot be kept, and a lazy result is its own copy.
  llvm::erase_if(Reader.Found.Preserved, [&](const Claim &C) {
    return C.Of.New.empty() || C.Of.IsLazy || C.Of.IsImmutable ||
           C.Of.On != P.On;
  });
  return std::move(Reader.Found);
}
