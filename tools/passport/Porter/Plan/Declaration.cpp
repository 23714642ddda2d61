// A declaration is plain data, where a legacy pass has methods. So it has no
// conditions, and computes nothing late.

#include "Porter/Plan/PortPlan.h"

using namespace clang;
using namespace passport;
using namespace passport::porter;

/// The name by which a declaration takes \p A; empty if it cannot.
static std::string findDeclarable(const Source &S, const Analysis &A) {
  static constexpr StringRef Known[] = {
#define ANALYSIS(RESULT, ...) #RESULT,
#include "passport/detail/Analyses.def"
      "AAResults",
      "AssumptionCache",
      "BlockFrequencyInfo",
      "BranchProbabilityInfo",
      "DominatorTree",
      "LoopInfo",
      "MachineBranchProbabilityInfo",
      "MachineModuleInfo",
      "MachineOptimizationRemarkEmitter",
      "OptimizationRemarkEmitter",
      "PostDominatorTree",
      "ProfileSummaryInfo",
      "ScalarEvolution",
      "TargetLibraryInfo",
      "TargetMachine",
      "TargetTransformInfo"};
  StringRef Name = A.Result;
  Name.consume_front("const ");
  Name.consume_front("llvm::");
  return llvm::is_contained(Known, Name) ? S.Prefix + Name.str() : "";
}

/// Returns whether \p Getter gives just these, whatever the pass's state.
static bool listProperties(const CXXMethodDecl &Getter,
                           std::vector<std::string> &Names) {
  const auto *Body = cast<CompoundStmt>(Getter.getBody());
  bool IsPlain = Body->size() == 1 && isa<ReturnStmt>(Body->body_front()) &&
                 !anyIn<ConditionalOperator>(Body);
  for (const auto *Call : nodesIn<CallExpr>(Body)) {
    StringRef Name = nameOf(Call->getDirectCallee());
    IsPlain &= Name.consume_front("set");
    if (Call->getNumArgs()) {
      const ValueDecl *Property = referent(Call->getArg(0));
      IsPlain &= isa_and_nonnull<EnumConstantDecl>(Property);
      Name = nameOf(Property);
    }
    Names.insert(Names.begin(), "passport::Property::" + Name.str());
  }
  return IsPlain;
}

static std::vector<std::string> listPreserved(const Source &S,
                                              const Usage &Uses) {
  if (Uses.PreservesAll == "")
    return {"passport::AllAnalyses"};
  std::vector<std::string> Kept;
  if (Uses.PreservesCFG == "")
    Kept.push_back(S.Prefix + "CFGAnalyses");
  for (const Claim &C : Uses.Preserved)
    if (std::string Name = findDeclarable(S, C.Of);
        !Name.empty() && C.When.empty())
      Kept.push_back(Name);
  return Kept;
}

Error porter::planDeclaration(const Source &S, PortPlan &Plan) {
  const LegacyPass &P = Plan.Pass;
  auto Refuse = [&](SourceLocation At, const Twine &Reason) {
    return S.refuse(At, "declared", Reason, "use --style=upstream");
  };
  if (!P.Variants.empty())
    return Refuse(P.Class->getLocation(), "other passes derive from it");
  if (Plan.RunName != "run")
    return S.refuse(P.Class->getLocation(), "declared",
                    "it has a member called run, which a declaration needs",
                    "rename that member");
  for (const PassArgument &Use : Plan.In.PassArguments)
    if (nameOf(Use.Call->getDirectCallee()) != "verify")
      return Refuse(Use.Call->getExprLoc(),
                    "it hands itself to " +
                        nameOf(Use.Call->getDirectCallee()) +
                        ", and a declared pass has no manager to hand over");
  if (!Plan.Uses.Prerequisites.empty() || !Plan.In.LCSSATests.empty())
    return Refuse(P.Class->getLocation(), "it depends on the form of loops, or "
                                          "on a transform that it requires");
  for (const Input &I : Plan.In.List)
    if (I.Is == Input::PerFunction)
      return Refuse(I.Sites.front().Node->getExprLoc(),
                    "it may ask for " + I.Of.Result + " of another function");
  for (const Input &I : Plan.In.List)
    if (findDeclarable(S, I.Of).empty())
      return Refuse(P.Class->getLocation(),
                    "a declared pass cannot take what " + I.Of.Wrapper +
                        " gives");
  for (const Claim &C : Plan.Uses.Required)
    if (findDeclarable(S, C.Of).empty())
      return Refuse(C.At, "a declared pass cannot take " + C.Of.Result);
  for (auto [Name, Listed] : llvm::zip_equal(PropertyGetters, Plan.Properties))
    if (const CXXMethodDecl *Getter = P.findOverride(Name);
        Getter && !listProperties(*Getter, Listed))
      return Refuse(Getter->getLocation(),
                    Name + " is not a fixed list, as a declaration's is");
  Plan.Preserves = listPreserved(S, Plan.Uses);

  // What run takes is what the pass requires, whether it uses that or not.
  for (const Claim &C : Plan.Uses.Required) {
    bool IsTaken = llvm::any_of(Plan.In.List, [&](const Input &I) {
      return I.Is != Input::IfAvailable && I.Of.Result == C.Of.Result &&
             !I.Sites.empty();
    });
    if (!IsTaken && !C.Of.IsLazy && !C.Of.IsImmutable)
      Plan.Unused.push_back(C.Of.Result);
    if (!C.When.empty() || (C.Of.IsLazy && IsTaken))
      Plan.Notes.push_back(P.getName().str() + " now always requires " +
                           C.Of.Result + ", which is computed before it runs");
  }
  for (Input &I : Plan.In.List)
    if (I.Is != Input::IfAvailable || I.Of.On == Unit::Module) {
      I.Is = Input::Required;
      I.When.clear();
    }
  return Error::success();
}
