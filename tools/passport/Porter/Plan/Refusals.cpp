// The passes that are left to a person, and what to tell them.

#include "Porter/Plan/PortPlan.h"
#include "Porter/Read/Effects.h"
#include "Porter/Read/HiddenCode.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;
using namespace passport;
using namespace passport::porter;

Error porter::checkAnalysesExist(const Source &S, const LegacyPass &P,
                                 const Usage &U) {
  std::vector<std::string> Missing;
  SourceLocation First, DefectAt;
  std::string Defect;
  auto Note = [&](const Analysis &A, SourceLocation At) {
    StringRef Name = A.Wrapper;
    Name.consume_front("llvm::");
    if (!A.Defect.empty()) {
      Defect = ("it needs " + Name + ", and " + A.Defect).str();
      DefectAt = At;
    }
    if (A.hasNewForm() || llvm::is_contained(Missing, Name))
      return;
    Missing.emplace_back(Name);
    First = First.isValid() ? First : At;
  };
  for (const Claim &C : U.Required)
    Note(C.Of, C.At);
  for (const auto *Call : S.findAll<CallExpr>())
    if (isFetch(*Call) && P.owns(S.functionOf(*Call)))
      Note(describeAnalysis(S, *classArgument(*Call)), Call->getExprLoc());
  if (Missing.empty())
    return Defect.empty()
               ? Error::success()
               : S.refuse(DefectAt, "unlike-analysis", Defect,
                          "mend that in LLVM, and port this pass by hand");

  bool IsOne = Missing.size() == 1;
  auto Made = std::make_unique<Refusal>(
      "waiting", S.placeOf(First),
      "it needs " + llvm::join(Missing, ", ") + ", which " +
          (IsOne ? "has" : "have") + " no new-PM analysis in these headers",
      std::string("port ") + (IsOne ? "that" : "those") +
          " first, as a result, a legacy wrapper with a getter, and a new-PM "
          "analysis in the same header; if it is a transform, run it earlier "
          "and drop the requirement");
  Made->WaitsFor = std::move(Missing);
  return Error(std::move(Made));
}

static bool comesFromPass(const CXXMethodDecl &M) {
  return isLLVM(M.getParent(), "Pass") ||
         llvm::any_of(M.overridden_methods(), [](const CXXMethodDecl *Above) {
           return comesFromPass(*Above);
         });
}

static Error checkMembers(const Source &S, const LegacyPass &P) {
  for (const CXXMethodDecl *M : P.Class->methods()) {
    StringRef Name = nameOf(M);
    if (M->isImplicit() || Name.empty() || !M->size_overridden_methods())
      continue;
    bool IsKnown = isDescription(Name) ||
                   llvm::is_contained(ModuleHooks, Name) ||
                   Name == "releaseMemory" || Name == "print";
    if (!IsKnown && comesFromPass(*M))
      return S.refuse(M->getLocation(), "legacy-hook",
                      "it overrides " + Name +
                          ", which the new manager never calls",
                      "remove that method, or port this pass by hand");
    if (IsKnown && !(M->getDefinition() && S.has(*M->getDefinition())))
      return S.refuse(M->getLocation(), "elsewhere",
                      Name + " is defined in another file",
                      "move its definition into this one");
  }
  for (const CXXConstructorDecl *C : P.Class->ctors())
    if (C->isUserProvided() && !C->getDefinition())
      return S.refuse(C->getLocation(), "elsewhere",
                      "a constructor is defined in another file",
                      "move its definition into this one");
  for (const CXXConstructorDecl *C : P.Constructors)
    if (usesParameter(C->getBody()) &&
        anyIn<CXXMemberCallExpr>(
            C->getBody(), [&](const CXXMemberCallExpr &Call) {
              return Call.getMethodDecl() && P.owns(*Call.getMethodDecl());
            }))
      return S.refuse(C->getLocation(), "constructor",
                      "its constructor uses an argument, and calls a method",
                      "have the constructor only store its arguments");
  return Error::success();
}

static Error checkVariant(const Source &S, const LegacyPass &Variant) {
  for (const Decl *D : Variant.Class->decls()) {
    StringRef Name = nameOf(D);
    if (!D->isImplicit() &&
        !isa<AccessSpecDecl, CXXConstructorDecl, UsingDecl, StaticAssertDecl>(
            D) &&
        Name != "ID" && (!isDescription(Name) || Name == "getAnalysisUsage"))
      return S.refuse(D->getLocation(), "inheritance",
                      Variant.getName() +
                          " derives from it, and does more than configure it",
                      "make the difference an argument of the base's "
                      "constructor, or port these passes by hand");
  }
  return Error::success();
}

/// This file fetches it; or others can, and it says that it never changes code.
static bool isAnalysis(const Source &S, const LegacyPass &P) {
  for (const auto *Call : S.findAll<CallExpr>())
    if (nameOf(Call->getDirectCallee()).starts_with("getAnalysis") &&
        classArgument(*Call) == P.Class)
      return true;
  const CXXMethodDecl *Usage = P.findOverride("getAnalysisUsage");
  return !S.has(*P.Class) && Usage && P.Run &&
         anyIn<CallExpr>(Usage->getBody(),
                         [](const CallExpr &Call) {
                           return nameOf(Call.getDirectCallee()) ==
                                  "setPreservesAll";
                         }) &&
         !anyIn<ReturnStmt>(P.Run->getBody(), [](const ReturnStmt &R) {
           return !returnsFalse(&R);
         });
}

Error porter::checkShape(const Source &S, const LegacyPass &P) {
  SourceLocation At = P.Class->getLocation();
  if (P.On == Unit::Other || isKindOf(P.Class, "ImmutablePass"))
    return S.refuse(At, "unit", "it runs on neither a function nor a module",
                    "port it by hand");
  if (isAnalysis(S, P))
    return S.refuse(
        At, "analysis", "it is an analysis",
        "split it by hand into a result, a legacy wrapper with a getter, and a "
        "new-PM analysis; its users can then be ported");
  if (!S.has(*P.Class))
    return S.refuse(At, "header",
                    "its class is declared in a header, so other files may "
                    "use it as a legacy pass or analysis",
                    "if none does, move the class into " + S.Name +
                        "; otherwise port it by hand");
  if (P.Class->isTemplated() || !P.Class->getDeclContext()->isFileContext() ||
      At.isMacroID())
    return S.refuse(At, "template",
                    "its class is a template, or is nested, or comes from a "
                    "macro",
                    "make it a plain class in a namespace");
  for (const CXXBaseSpecifier &B : P.Class->bases())
    if (const CXXRecordDecl *Base = B.getType()->getAsCXXRecordDecl();
        isKindOf(Base, "Pass") && !isLLVM(Base, "MachineFunctionPass") &&
        !isLLVM(Base, "FunctionPass") && !isLLVM(Base, "ModulePass"))
      return S.refuse(B.getBeginLoc(), "inheritance",
                      "it derives from the pass " + Base->getName() +
                          ", whose code is in another file",
                      "port that class and this one together, by hand");
  for (const LegacyPass &Variant : P.Variants)
    if (Error E = checkVariant(S, Variant))
      return E;
  if (!P.Run || !S.has(*P.Run))
    return S.refuse(At, "elsewhere", "its run method is not in this file",
                    "port the file that defines it");
  if (Error E = checkMembers(S, P))
    return E;
  return checkHiddenCode(S, P);
}

Error porter::checkRole(const Source &S, const LegacyPass &P) {
  if (P.Is == Role::Printer) {
    for (const auto *Call : S.findAll<CXXMemberCallExpr>())
      if (isFetch(*Call) &&
          isKindOf(dyn_cast<CXXRecordDecl>(S.functionOf(*Call).getParent()),
                   "AsmPrinter"))
        return S.refuse(Call->getExprLoc(), "legacy-call",
                        "the printer asks the legacy manager for an analysis",
                        "use AsmPrinter's GetMLI or one of its kin, which "
                        "serve both managers");
    return Error::success();
  }
  for (const CXXMethodDecl *M : P.Class->methods())
    if (M->size_overridden_methods() && !nameOf(M).empty() &&
        nameOf(M) != "getPassName")
      return S.refuse(M->getLocation(), "legacy-hook",
                      "it overrides " + nameOf(M) +
                          ", which the new manager never calls",
                      "derive from SelectionDAGISelPass by hand");
  if (P.Constructors.size() == 1 && P.Variants.empty() &&
      P.Class->field_empty() && S.has(*P.Constructors.front()) &&
      P.Constructors.front()->hasTrivialBody() &&
      isLLVM(P.Class->bases_begin()->getType()->getAsCXXRecordDecl(),
             "SelectionDAGISelLegacy"))
    return Error::success();
  return S.refuse(P.Class->getLocation(), "constructor",
                  "it does more than hand a selector to its base class",
                  "derive from SelectionDAGISelPass by hand");
}

/// Under the new manager, machine functions belong to another owner than
/// MachineModuleInfo, and a function's analyses to another manager.
static Error checkModulePass(const Source &S, const PortPlan &Plan) {
  const LegacyPass &P = Plan.Pass;
  auto Refuse = [&](const Twine &Reason) {
    return S.refuse(P.Class->getLocation(), "unit",
                    "it is a module pass that " + Reason, "port it by hand");
  };
  for (const Claim &C : Plan.Uses.Required)
    if (!C.Of.IsTarget)
      return Refuse("needs " + C.Of.Wrapper);
  for (const Input &I : Plan.In.List)
    if (!I.Of.IsTarget && I.Is != Input::Configured)
      return Refuse("needs " + I.Of.Wrapper);
  return P.hasModuleHooks() ? Refuse("acts before or after all other passes")
                            : Error::success();
}

Error porter::checkUpstream(const Source &S, const PortPlan &Plan) {
  if (Plan.Pass.On == Unit::Module)
    if (Error E = checkModulePass(S, Plan))
      return E;
  if (auto Lost = findBaseArguments(Plan.Pass); !Lost.empty())
    return S.refuse(Lost.front()->getLocation(), "constructor",
                    "only a base class gets this argument",
                    "keep it in a member of the same name too");
  for (StringRef Name : ModuleHooks)
    if (const CXXMethodDecl *Hook = Plan.Pass.findOverride(Name))
      if (const Stmt *Effect = findHookEffect(S, *Hook))
        return S.refuse(
            Effect->getBeginLoc(), "module-change",
            Name +
                " may use the module or have an effect here, and the new "
                "manager has no hook " +
                (Name == "doFinalization" ? "after the last function"
                                          : "before the first pass"),
            "move that work to a module pass, or use --style=declared");
  for (const CXXConstructorDecl *Ctor : Plan.Pass.Constructors)
    if (Plan.isKept() && !Plan.Settings.empty() &&
        !ConstructorParts(*Ctor, OfNew, Plan.Settings).Statements.empty())
      return S.refuse(Ctor->getLocation(), "constructor",
                      "its constructor's body sets members, and " +
                          Plan.WhyKept,
                      "set them in the constructor's initializer list");
  return Error::success();
}
