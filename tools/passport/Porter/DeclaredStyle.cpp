// Passport's one declaration, from which it makes both managers' passes.

#include "Porter/ImplClass.h"
#include "Porter/Renames.h"
#include "llvm/ADT/StringExtras.h"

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

static Expected<std::string> declareProperties(const Source &S,
                                               const LegacyPass &P,
                                               StringRef Getter,
                                               StringRef Member) {
  const CXXMethodDecl *Method = P.findOverride(Getter);
  if (!Method)
    return "";
  const auto *Body = cast<CompoundStmt>(Method->getBody());
  bool IsPlain = Body->size() == 1 && isa<ReturnStmt>(Body->body_front()) &&
                 !anyIn<ConditionalOperator>(Body, [](auto &) { return true; });
  std::vector<std::string> Names;
  forEach<CallExpr>(Body, [&](const CallExpr &Call) {
    StringRef Name = nameOf(Call.getDirectCallee());
    IsPlain &= Name.consume_front("set");
    if (Call.getNumArgs()) {
      const ValueDecl *Property = referent(Call.getArg(0));
      IsPlain &= isa_and_nonnull<EnumConstantDecl>(Property);
      Name = nameOf(Property);
    }
    Names.insert(Names.begin(), "passport::Property::" + Name.str());
  });
  if (!IsPlain)
    return S.refuse(Method->getLocation(), "declared",
                    Getter + " is not a fixed list, as a declaration's is",
                    "use --style=upstream");
  return Names.empty() ? ""
                       : ("static constexpr passport::Property " + Member +
                          "[] = {" + llvm::join(Names, ", ") + "};\n")
                             .str();
}

static std::string declarePreserved(const Source &S, const Usage &Uses) {
  std::vector<std::string> Kept;
  if (Uses.PreservesAll == "")
    return "using Preserves = passport::Analyses<passport::AllAnalyses>;\n";
  if (Uses.PreservesCFG == "")
    Kept.push_back(S.Prefix + "CFGAnalyses");
  for (const Claim &C : Uses.Preserved)
    if (std::string Name = findDeclarable(S, C.Of);
        !Name.empty() && C.When.empty())
      Kept.push_back(Name);
  return Kept.empty() ? ""
                      : "using Preserves = passport::Analyses<" +
                            llvm::join(Kept, ", ") + ">;\n";
}

static Error checkDeclarable(const Source &S, const PortPlan &Plan) {
  const LegacyPass &P = Plan.Pass;
  auto Refuse = [&](SourceLocation At, const Twine &Reason) {
    return S.refuse(At, "declared", Reason, "use --style=upstream");
  };
  if (!P.Variants.empty())
    return Refuse(P.Class->getLocation(), "other passes derive from it");
  if (!P.Class->lookup(&S.Context.Idents.get("run")).empty())
    return S.refuse(P.Class->getLocation(), "declared",
                    "it has a member called run, which a declaration needs",
                    "rename that member");
  for (const PassArgument &Use : Plan.In.PassArguments)
    if (nameOf(Use.Call->getDirectCallee()) != "verify")
      return Refuse(Use.Call->getExprLoc(),
                    "it hands itself to " +
                        nameOf(Use.Call->getDirectCallee()) +
                        ", and a declared pass has no manager to hand over");
  for (const Input &I : Plan.In.List)
    if (findDeclarable(S, I.Of).empty())
      return Refuse(P.Class->getLocation(),
                    "a declared pass cannot take what " + I.Of.Wrapper +
                        " gives");
  for (const Claim &C : Plan.Uses.Required)
    if (findDeclarable(S, C.Of).empty())
      return Refuse(C.At, "a declared pass cannot take " + C.Of.Result);
  return Error::success();
}

/// Removes the definition of the ID, and all that registers or makes the legacy
/// pass.
static void removeLegacyPass(const Source &S, const LegacyPass &P,
                             Rendering &Out) {
  std::string Initializer = ("initialize" + P.getName() + "Pass").str();
  auto IsID = [&](const DeclRefExpr &Use) {
    return P.owns(*Use.getDecl()) && nameOf(Use.getDecl()) == "ID";
  };
  for (const Decl *D : S.TopLevel) {
    const auto *Variable = dyn_cast<VarDecl>(D);
    const auto *F = dyn_cast<FunctionDecl>(D);
    StringRef Name = nameOf(dyn_cast<NamedDecl>(D));
    bool Registers =
        Name.starts_with(Initializer) ||
        (Variable && P.owns(*D) && Name == "ID") ||
        (Variable &&
         isLLVM(Variable->getType()->getAsCXXRecordDecl(), "RegisterPass") &&
         S.hasToken(S.spanOf(*D), P.getName()));
    bool IsInterface =
        (Variable && anyIn<DeclRefExpr>(Variable->getInit(), IsID)) ||
        (F && !isa<CXXMethodDecl>(F) && F->getReturnType()->isPointerType() &&
         anyIn<CXXNewExpr>(F->getBody(), [&](const CXXNewExpr &New) {
           return New.getAllocatedType()->getAsCXXRecordDecl() == P.Class;
         }));
    if (!Registers && !IsInterface)
      continue;
    Out.Changes.remove(withComments(S.Text, S.spanOf(*D)));
    if (!Registers)
      Out.Notes.push_back(Name.str() + " is gone with the legacy pass");
  }
}

Error porter::renderDeclared(const Source &S, const PortPlan &Given,
                             Rendering &Out) {
  if (Error E = checkDeclarable(S, Given))
    return E;
  PortPlan Plan = Given;
  const LegacyPass &P = Plan.Pass;
  std::string Members = "static constexpr " + S.Prefix +
                        "StringLiteral Name = \"" + P.Argument + "\";\n" +
                        declarePreserved(S, Plan.Uses);
  if (!Plan.Guard)
    Members += "static constexpr bool Mandatory = true;\n";
  for (auto [Getter, Member] : {std::pair("getRequiredProperties", "Needs"),
                                {"getSetProperties", "Sets"},
                                {"getClearedProperties", "Clears"}}) {
    Expected<std::string> Line = declareProperties(S, P, Getter, Member);
    if (!Line)
      return Line.takeError();
    Members += *Line;
  }

  // What run takes is what the pass requires, whether it uses that or not.
  for (const Claim &C : Plan.Uses.Required) {
    bool IsTaken = llvm::any_of(Plan.In.List, [&](const Input &I) {
      return I.Is != Input::IfAvailable && I.Of.Result == C.Of.Result &&
             !I.Sites.empty();
    });
    if (!IsTaken && !C.Of.IsLazy && !C.Of.IsImmutable)
      Plan.In.Unused.push_back(C.Of);
    if (!C.When.empty() || (C.Of.IsLazy && IsTaken))
      Out.Notes.push_back(P.getName().str() + " now always requires " +
                          C.Of.Result + ", which is computed before it runs");
  }
  rewriteClass(S, Plan, Style::Declared, P.getName(), Members + "\n",
               Out.Changes);
  removeLegacyPass(S, P, Out);

  std::vector<const CallExpr *> Calls = findRegistrations(S, P);
  for (const CallExpr *Call : Calls) {
    Out.Changes.replace(S.spanOf(Call->getExprLoc()), "addPass");
    Span Name = S.spanOf(Call->getArg(0)->getSourceRange());
    if (size_t Next = S.tokenAt(Name.End); S.token(Next) == ",")
      Name.End = S.Tokens[Next + 1].Begin;
    Out.Changes.replace(Name, "");
  }
  if (Calls.empty())
    Out.Notes.push_back("add it to a pipeline with Registry::addPass<" +
                        P.getName().str() + ">");
  if (!S.knows("addLegacyPass"))
    Out.Includes.emplace_back("passport/MachinePass.h");
  if (llvm::any_of(Plan.In.List, [](const Input &I) { return I.Of.IsTarget; }))
    Out.Includes.emplace_back("llvm/Target/TargetMachine.h");
  if (P.findOverride("releaseMemory"))
    Out.Includes.emplace_back("llvm/ADT/ScopeExit.h");

  PortedPass Made;
  Made.Argument = P.Argument;
  Made.On = P.On;
  Made.OldClass = Made.NewClass = S.spell(*P.Class);
  Made.NeedsArguments =
      llvm::none_of(findConstructors(P),
                    std::mem_fn(&CXXConstructorDecl::isDefaultConstructor));
  if (!Plan.Guard && !Plan.In.SkipCalls.empty())
    Out.Notes.push_back(
        P.getName().str() +
        " has work to do for a skipped function, so it tests optnone itself, "
        "and -opt-bisect-limit does not skip it");
  Out.Passes.push_back(std::move(Made));
  return Error::success();
}
