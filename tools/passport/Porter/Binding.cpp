#include "Porter/Binding.h"
#include "Porter/CarriedState.h"
#include "llvm/ADT/StringSet.h"

using namespace clang;
using namespace passport;
using namespace passport::porter;

namespace {
class Binder {
public:
  Binder(const Source &S, const PortPlan &Plan, Style As, Edits &E)
      : S(S), Plan(Plan), IsDeclared(As == Style::Declared),
        MakesImpl(!IsDeclared && !Plan.isKept()), E(E) {}

  std::vector<Binding> run();

private:
  void bind(Input I);
  bool reuseVariable(Binding &B);
  void setType(Binding &B, bool IsPointer, bool IsConst = false) const;
  void rewriteSite(const Input::Site &At, StringRef Name, bool IsPointer,
                   bool IsCall);
  void rewritePassArguments();
  std::string pickName(const Input &I);

  const Source &S;
  const PortPlan &Plan;
  bool IsDeclared;
  /// Whether there is a new object for each function.
  bool MakesImpl;
  Edits &E;
  std::vector<Binding> Made;
};
} // namespace

std::string Binder::pickName(const Input &I) {
  std::vector<std::string> Names = I.Of.suggestNames();
  if (I.Is == Input::OnDemand && !IsDeclared)
    Names = {"Get" + Names.front()};
  else if (I.Is == Input::Configured)
    Names = {I.Of.Getter.substr(3), "Config" + I.Of.Getter.substr(3)};
  else if (I.Is == Input::Skipped)
    Names = {"Skip", "IsSkipped"};
  else if (I.Is == Input::ThePass)
    Names = {"LegacyPass"};
  else if (I.Is == Input::TheManager)
    Names = {"MFAM", "Manager"};
  for (size_t N = 0;; ++N) {
    std::string Name =
        N < Names.size() ? Names[N] : Names.front() + std::to_string(N);
    if (!S.hasToken({0, S.Text.size()}, Name) &&
        llvm::none_of(Made, [&](const Binding &B) { return B.Name == Name; }))
      return Name;
  }
}

void Binder::setType(Binding &B, bool IsPointer, bool IsConst) const {
  std::string Result = B.Of.Of.Result;
  if (IsConst && !StringRef(Result).starts_with("const "))
    Result = "const " + Result;
  B.IsPointer = IsPointer;
  if (B.Of.Is == Input::Skipped)
    B.Type = "bool ";
  else if (B.Of.Is == Input::Configured)
    B.Type = Result + " ";
  else if (B.Of.Is == Input::OnDemand)
    B.Type = S.Prefix + "function_ref<" + Result + " &()> ";
  else
    B.Type = Result + (IsPointer ? " *" : " &");
}

/// Where `run` only stores an input in a variable, that becomes the parameter.
bool Binder::reuseVariable(Binding &B) {
  if (B.Of.Sites.size() != 1 ||
      !llvm::is_contained({Input::Required, Input::IfAvailable}, B.Of.Is))
    return false;
  const Input::Site &Only = B.Of.Sites.front();
  const Stmt *Body = Plan.Pass.findRun()->getBody();
  const Stmt *Store = Only.IsInRun ? S.parentOf(*Only.Node) : nullptr;
  if (!Store || S.parentOf(*Store) != Body || !Only.Cast.empty() ||
      (!Only.WantsPointer && B.Of.mayBeNull()) ||
      (IsDeclared && Only.WantsPointer != B.Of.mayBeNull()))
    return false;

  const ValueDecl *Target = nullptr;
  if (const auto *Local = dyn_cast<DeclStmt>(Store);
      Local && Local->isSingleDecl())
    Target = dyn_cast<VarDecl>(Local->getSingleDecl());
  if (const auto *Set = dyn_cast<BinaryOperator>(Store);
      Set && Set->getOpcode() == BO_Assign)
    Target = dyn_cast_or_null<FieldDecl>(referent(Set->getLHS()));
  const auto *Member = dyn_cast_or_null<FieldDecl>(Target);
  Span Text = S.spanOfStatement(*Store), Commented = withComments(S.Text, Text);
  QualType Given = Only.WantsPointer ? Only.Node->getType()->getPointeeType()
                                     : Only.Node->getType();
  if (!Target || (Member && !Plan.Pass.owns(*Member)) ||
      llvm::is_contained(Plan.Ctors.Settings, Member) ||
      Target->getType()->getPointeeCXXRecordDecl() !=
          Given->getAsCXXRecordDecl() ||
      Target->getName() == Plan.Pass.findRun()->getParamDecl(0)->getName() ||
      S.hasToken({S.spanOf(Body->getSourceRange()).Begin, Text.Begin},
                 Target->getName()) ||
      (Member && !MakesImpl && countWrites(S, *Member) != 1))
    return false;
  // A comment of its own would be left speaking of nothing.
  bool Stays = Member && !MakesImpl;
  if (!Stays && Commented.End != Text.End)
    return false;

  B.Name = Target->getName();
  setType(B, Only.WantsPointer,
          Target->getType()->getPointeeType().isConstQualified());
  B.ToConstructor = Member && MakesImpl;
  B.OldMember = B.ToConstructor ? Member : nullptr;
  if (Stays)
    E.replace(Text, "this->" + B.Name + " = " + B.Name + ";");
  else
    E.remove(Text);
  return true;
}

void Binder::rewriteSite(const Input::Site &At, StringRef Name, bool IsPointer,
                         bool IsCall) {
  std::string Value =
      (IsPointer ? "*" : "") + Name.str() + (IsCall ? "()" : "");
  if (!At.Cast.empty())
    return E.replace(At.Text,
                     "static_cast<const " + At.Cast + " &>(" + Value + ")");
  const Stmt *User = S.parentOf(*At.Node);
  if (const auto *Member = dyn_cast_or_null<MemberExpr>(User);
      Member && Member->getOperatorLoc().isValid())
    return E.replace(
        S.spanOf({Member->getBeginLoc(), Member->getOperatorLoc()}),
        IsPointer ? Name.str() + "->" : Value + ".");
  if (At.WantsPointer)
    Value = IsPointer ? Name.str() : "&" + Value;
  else if (IsPointer && isa_and_nonnull<CXXOperatorCallExpr>(User))
    Value = "(" + Value + ")";
  E.replace(At.Text, Value);
}

void Binder::bind(Input I) {
  // A declaration has no conditions, and computes nothing late.
  if (IsDeclared && (I.Is != Input::IfAvailable || I.Of.On == Unit::Module)) {
    I.Is = Input::Required;
    I.When.clear();
  }
  Binding B;
  B.Of = std::move(I);
  if (reuseVariable(B))
    return Made.push_back(std::move(B));

  B.Name = pickName(B.Of);
  bool IsAnalysis = B.Of.Is == Input::Required || B.Of.Is == Input::IfAvailable;
  bool IsValue = llvm::is_contained(
      {Input::Skipped, Input::OnDemand, Input::Configured}, B.Of.Is);
  bool NeedsMember =
      (!IsAnalysis && !IsValue) ||
      !llvm::all_of(B.Of.Sites, std::mem_fn(&Input::Site::IsInRun));
  setType(B, !IsValue && (NeedsMember || B.Of.mayBeNull()));
  for (const Input::Site &At : B.Of.Sites)
    rewriteSite(At, B.Name, B.IsPointer, B.Of.Is == Input::OnDemand);

  if (NeedsMember) {
    B.ToConstructor = MakesImpl;
    B.NewMember = "\n" + B.declareParameter() + (MakesImpl ? ";" : " = {};");
    if (!MakesImpl)
      B.Prologue = "\nthis->" + B.Name + " = " + B.Name + ";";
    if (IsDeclared && !B.Of.mayBeNull()) {
      B.Prologue = "\n" + B.Name + " = &" + B.Name + "Result;";
      B.Name += "Result";
      setType(B, /*IsPointer=*/false);
    }
  }
  Made.push_back(std::move(B));
}

void Binder::rewritePassArguments() {
  auto Add = [&](Input::Kind Is, StringRef Type) {
    auto Known =
        llvm::find_if(Made, [&](const Binding &B) { return B.Of.Is == Is; });
    if (Known != Made.end())
      return Known->Name;
    Input I;
    I.Is = Is;
    I.Of.Result = S.Prefix + Type.str();
    bind(std::move(I));
    return Made.back().Name;
  };
  for (const PassArgument &Use : Plan.In.PassArguments) {
    Span Argument = S.spanOf(Use.Argument->getSourceRange());
    if (IsDeclared) {
      E.replace(Argument, "nullptr");
      continue;
    }
    std::string Pass = Add(Input::ThePass, "Pass");
    E.replace(Argument, (isa<CXXThisExpr>(Use.Argument) ? "" : "*") + Pass);
    if (!Use.TakesManager)
      continue;
    Span Call = S.spanOf(Use.Call->getSourceRange());
    Edits WithManager = E;
    WithManager.replace(Argument, "*" + Add(Input::TheManager,
                                            "MachineFunctionAnalysisManager"));
    std::string Choice =
        Pass + " ? " + E.apply(Call) + " : " + WithManager.apply(Call);
    const Stmt *User = S.parentOf(*Use.Call);
    const auto *Set = dyn_cast_or_null<BinaryOperator>(User);
    bool IsOperand =
        isa_and_nonnull<Expr>(User) && !(Set && Set->isAssignmentOp());
    E.replace(Call, IsOperand ? "(" + Choice + ")" : Choice);
  }
}

std::vector<Binding> Binder::run() {
  for (const Stmt *Declaration : Plan.In.Dropped)
    E.remove(S.spanOfStatement(*Declaration));
  for (const Input &I : Plan.In.List)
    if (!I.Sites.empty())
      bind(I);
  for (const Analysis &A : Plan.In.Unused)
    Made.emplace_back().Type = A.Result + " &";

  Input Skip;
  Skip.Is = Input::Skipped;
  for (const CallExpr *Call : Plan.In.SkipCalls) {
    Span Text = S.spanOf(Call->getSourceRange());
    bool IsInRun = S.spanOf(*Plan.Pass.findRun()).contains(Text.Begin);
    for (const Stmt *Above = Call; Above; Above = S.parentOf(*Above))
      IsInRun &= !isa<LambdaExpr>(Above);
    Skip.Sites.push_back({Text, false, IsInRun, Call, ""});
    if (IsDeclared && !Plan.Guard) {
      std::string Function = S.textOf(*Call->getArg(0)).str();
      E.replace(Text, Function.front() == '*'
                          ? Function.substr(1) + "->hasOptNone()"
                          : Function + ".hasOptNone()");
    }
  }
  if (!Skip.Sites.empty() && !Plan.Guard && !IsDeclared)
    bind(std::move(Skip));
  rewritePassArguments();
  return std::move(Made);
}

std::vector<Binding> porter::bindInputs(const Source &S, const PortPlan &Plan,
                                        Style As, Edits &E) {
  return Binder(S, Plan, As, E).run();
}
