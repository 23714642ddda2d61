// Each input gets a variable. The best is the one that the pass already stored
// it in. Next is a parameter of `run`, if nothing else uses it, and last a new
// member. A new name is nowhere in the file, so it hides nothing.

#include "Porter/Plan/PortPlan.h"
#include "Porter/Read/Members.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;
using namespace passport;
using namespace passport::porter;

/// Best first.
static std::vector<std::string> suggestNames(const Input &I) {
  if (I.Is == Input::Configured)
    return {I.Of.Getter.substr(3), "Config" + I.Of.Getter.substr(3)};
  if (I.Is == Input::Skipped)
    return {"Skip", "IsSkipped"};
  if (I.Is == Input::KeepsLCSSA)
    return {"PreserveLCSSA", "MustKeepLCSSA"};
  if (I.Is == Input::ThePass)
    return {"LegacyPass"};
  if (I.Is == Input::TheManager)
    return {"MFAM", "Manager"};
  StringRef Type = I.Of.Result;
  Type = Type.substr(Type.find_last_of(": ") + 1);
  std::string Initials;
  llvm::copy_if(Type, std::back_inserter(Initials), llvm::isUpper);
  if (Type == "LiveIntervals")
    Initials = "LIS";
  if (Type == "AAResults")
    Initials = "AA";
  if (I.isCalled())
    return {"Get" + Initials};
  Type.consume_front("Machine");
  return {Initials, "The" + Initials, "The" + Type.str()};
}

static std::string pickName(const Source &S, const PortPlan &Plan,
                            const Input &I) {
  std::vector<std::string> Names = suggestNames(I);
  for (size_t N = 0;; ++N) {
    std::string Name =
        N < Names.size() ? Names[N] : Names.front() + std::to_string(N);
    if (!S.hasToken({0, S.Text.size()}, Name) &&
        llvm::none_of(Plan.Bindings,
                      [&](const Binding &B) { return B.Name == Name; }))
      return Name;
  }
}

static void setType(const Source &S, Binding &B, bool IsPointer,
                    bool IsConst = false) {
  std::string Result = B.Of.Result;
  if (IsConst && !StringRef(Result).starts_with("const "))
    Result = "const " + Result;
  B.IsPointer = IsPointer;
  std::string Subject =
      (B.hasConstSubject() ? "const " : "") + S.Prefix + "Function &";
  if (B.isCalled())
    B.Type = S.Prefix + "function_ref<" + Result + " &(" +
             (B.Is == Input::PerFunction ? Subject : "") + ")> ";
  else if (B.isValue())
    B.Type = Result + " ";
  else
    B.Type = Result + (IsPointer ? " *" : " &");
}

/// Where `run` only stores an input in a variable, that becomes the parameter.
static bool reuseVariable(const Source &S, const PortPlan &Plan, Binding &B) {
  if (B.Sites.size() != 1 ||
      !llvm::is_contained({Input::Required, Input::IfAvailable}, B.Is))
    return false;
  const Input::Site &Only = B.Sites.front();
  const Stmt *Body = Plan.Pass.Run->getBody();
  const Stmt *Store = Only.IsInRun ? S.parentOf(*Only.Node) : nullptr;
  if (!Store || S.parentOf(*Store) != Body || !Only.Cast.empty() ||
      (!Only.WantsPointer && B.mayBeNull()) ||
      (Plan.isDeclared() && Only.WantsPointer != B.mayBeNull()))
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
      llvm::is_contained(Plan.Settings, Member) ||
      Target->getType()->getPointeeCXXRecordDecl() !=
          Given->getAsCXXRecordDecl() ||
      Target->getName() == Plan.Pass.Run->getParamDecl(0)->getName() ||
      S.hasToken({S.spanOf(*Body).Begin, Text.Begin}, Target->getName()) ||
      (Member && !Plan.makesImpl() && countWrites(S, *Member) != 1))
    return false;
  // A comment of its own would be left speaking of nothing.
  bool Stays = Member && !Plan.makesImpl();
  if (!Stays && Commented.End != Text.End)
    return false;
  // The parameter would hide the member from a lambda that captures `this`.
  if (Stays && llvm::any_of(S.usesOf(*Member), [&](const Expr *Use) {
        return &S.functionOf(*Use) == Plan.Pass.Run && S.isInLambda(*Use);
      }))
    return false;

  B.Name = Target->getName();
  setType(S, B, Only.WantsPointer,
          Target->getType()->getPointeeType().isConstQualified());
  B.ToConstructor = Member && !Stays;
  B.Store = Store;
  B.OldMember = Member;
  return true;
}

static void bind(const Source &S, PortPlan &Plan, Input I) {
  Binding B(std::move(I));
  if (!reuseVariable(S, Plan, B)) {
    bool IsAnalysis = B.Is == Input::Required || B.Is == Input::IfAvailable;
    bool IsValue = B.isValue();
    B.Name = pickName(S, Plan, B);
    B.AddsMember = (!IsAnalysis && !IsValue) ||
                   !llvm::all_of(B.Sites, std::mem_fn(&Input::Site::IsInRun));
    B.ToConstructor = B.AddsMember && Plan.makesImpl();
    setType(S, B, !IsValue && (B.AddsMember || B.mayBeNull()));
  }
  Plan.Bindings.push_back(std::move(B));
}

void porter::bindInputs(const Source &S, PortPlan &Plan) {
  for (const Input &I : Plan.In.List)
    if (!I.Sites.empty())
      bind(S, Plan, I);
  // A declared pass can be handed nothing but analyses.
  if (Plan.isDeclared())
    return;
  auto Add = [&](Input::Kind Is, std::string Type,
                 std::vector<Input::Site> Sites = {}) {
    Input I{Is, {}, "", std::move(Sites)};
    I.Of.Result = std::move(Type);
    bind(S, Plan, std::move(I));
  };
  if (!Plan.In.Skips.empty() && !Plan.Guard)
    Add(Input::Skipped, "bool", Plan.In.Skips);
  if (!Plan.In.LCSSATests.empty())
    Add(Input::KeepsLCSSA, "bool", Plan.In.LCSSATests);
  if (!Plan.In.PassArguments.empty())
    Add(Input::ThePass, S.Prefix + "Pass");
  if (llvm::any_of(Plan.In.PassArguments,
                   std::mem_fn(&PassArgument::TakesManager)))
    Add(Input::TheManager, S.Prefix + "MachineFunctionAnalysisManager");
}
