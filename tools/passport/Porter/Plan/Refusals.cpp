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
      if (Analysis A = describeAnalysis(S, *classArgument(*Call));
          !A.IsAbsent || nameOf(Call->getDirectCallee()) == "getAnalysis")
        Note(A, Call->getExprLoc());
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

Error porter::checkShape(const Source &S, const LegacyPass &P) {
  SourceLocation At = P.Class->getLocation();
  if (P.On == Unit::Other)
    return S.refuse(At, "unit", "it runs on no function, loop or module",
                    "port it by hand");
  if (P.IsAnalysis &&
      (!P.IsShared || (P.On > Unit::Function && !P.isImmutable())))
    return S.refuse(At, "analysis", "it is an analysis",
                    "one that is of functions, or immutable, is ported if a "
                    "header of its backend declares it; or split it by hand "
                    "into a result, a legacy wrapper with a getter, and a "
                    "new-PM analysis");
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
        isKindOf(Base, "Pass") && !isRootPass(Base) && !P.isImmutable())
      return S.refuse(B.getBeginLoc(), "inheritance",
                      "it derives from the pass " + Base->getName() +
                          ", whose code is in another file",
                      "port that class and this one together, by hand");
  for (const LegacyPass &Variant : P.Variants)
    if (Error E = checkVariant(S, Variant))
      return E;
  if (!P.isImmutable() && (!P.Run || !S.has(*P.Run)))
    return S.refuse(At, "elsewhere", "its run method is not in this file",
                    "port the file that defines it");
  if (P.On == Unit::Loop && P.Run->getParamDecl(1)->isReferenced())
    return S.refuse(P.Run->getLocation(), "legacy-call",
                    "it uses its LPPassManager", "port it by hand");
  if (const Stmt *Set = findLateSetting(S, P).first)
    return S.refuse(Set->getBeginLoc(), "constructor",
                    "the function that creates it then sets a member",
                    "make that an argument of the constructor");
  if (Error E = checkMembers(S, P))
    return E;
  return checkHiddenCode(S, P);
}

static Error checkGatherer(const Source &S, const LegacyPass &P) {
  if (S.readHeader(compat::GathererHeader).contains(compat::Gatherer))
    return Error::success();
  return S.refuse(P.Class->getLocation(), "unit",
                  "it may find or make machine functions by MachineModuleInfo, "
                  "which has none under the new manager",
                  "apply the patches for LLVM 23 in llvm-patches first");
}

static Error checkDerived(const Source &S, const LegacyPass &P) {
  StringRef Base = P.getBase()->getName();
  std::string Reason = ("it derives from the pass " + Base).str();
  SourceLocation At = P.Class->getLocation();
  if (errorToBool(checkVariant(S, P)) || !P.Variants.empty() ||
      P.Class->getNumBases() != 1 || P.Constructors.size() != 1 ||
      !P.Constructors.front()->hasTrivialBody() ||
      llvm::any_of(PropertyGetters,
                   [&](StringRef Name) { return P.findOverride(Name); }))
    return S.refuse(At, "inheritance",
                    Reason + ", and does more than configure it",
                    "port that class and this one together, by hand");
  if (P.Is == Role::Thunks)
    return checkGatherer(S, P);
  if (findBaseTwin(S, P))
    return Error::success();
  auto Made = std::make_unique<Refusal>("inheritance", S.placeOf(At),
                                        Reason + ", which has no port",
                                        "port that first");
  Made->WaitsFor = {Base.str()};
  return Error(std::move(Made));
}

Error porter::checkRole(const Source &S, const LegacyPass &P) {
  if (P.Is == Role::Derived || P.Is == Role::Thunks)
    return checkDerived(S, P);
  if (P.Is == Role::Printer) {
    for (const auto *Call : S.findAll<CXXMemberCallExpr>())
      if (isFetch(*Call) && !isGuardedFetch(S, *Call) &&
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

static Error checkModulePass(const Source &S, const PortPlan &Plan) {
  const LegacyPass &P = Plan.Pass;
  auto Refuse = [&](const Twine &Reason) {
    return S.refuse(P.Class->getLocation(), "unit",
                    "it is a module pass that " + Reason, "port it by hand");
  };
  unsigned Remade = 0;
  for (const Input &I : Plan.In.List) {
    if (!I.Sites.empty() && I.Of.On < Unit::Module &&
        I.Is != Input::PerFunction)
      return Refuse("needs " + I.Of.Wrapper);
    // To make one anew is to drop the others, which the pass may still hold.
    if (I.Is == Input::PerFunction && !I.Of.IsImmutable && ++Remade > 1)
      return Refuse("needs several analyses of functions that it may change");
  }
  // The legacy manager runs it on a function only when the pass asks.
  if (!Plan.Uses.Prerequisites.empty())
    return Refuse("requires a transform of functions");
  if (P.hasModuleHooks())
    return Refuse("acts before or after all other passes");
  return Plan.gathersMachineCode() ? checkGatherer(S, P) : Error::success();
}

/// The new manager gives a loop pass a fixed set of analyses.
static Error checkLoopPass(const Source &S, const PortPlan &Plan) {
  for (const Input &I : Plan.In.List)
    if (StringRef New = I.Of.New;
        I.Is == Input::PerFunction ||
        (!I.Of.IsTarget && !New.empty() &&
         compat::lookUp(compat::LoopResults, New.substr(S.Prefix.size()))
             .empty()))
      return S.refuse(Plan.Pass.Class->getLocation(), "unit",
                      "it is a loop pass that needs " + I.Of.Wrapper,
                      "make it a function pass, or port it by hand");
  return Error::success();
}

/// Its port is computed once, before all passes, whichever of them then run.
static Error checkImmutable(const Source &S, const PortPlan &Plan) {
  const LegacyPass &P = Plan.Pass;
  auto Refuse = [&](const Twine &Reason) {
    return S.refuse(P.Class->getLocation(), "analysis",
                    "it is an immutable pass that " + Reason,
                    "make a module analysis of it by hand");
  };
  if (!Plan.Settings.empty() || !Plan.In.List.empty() || P.Run ||
      !P.Variants.empty())
    return Refuse("depends on more than its module");
  if (const CXXMethodDecl *Start = P.findOverride("doInitialization");
      Start && anyIn<ReturnStmt>(Start->getBody(), [&](const ReturnStmt &R) {
        return !S.isInLambda(R) && !returnsFalse(&R);
      }))
    return Refuse("may change the module");
  if (const CXXMethodDecl *End = P.findOverride("doFinalization");
      End && findHookEffect(S, *End))
    return Refuse("acts after all other passes");
  return Error::success();
}

Error porter::checkUpstream(const Source &S, const PortPlan &Plan) {
  const LegacyPass &P = Plan.Pass;
  if (P.isImmutable())
    return checkImmutable(S, Plan);
  if (Error E = P.On == Unit::Module              ? checkModulePass(S, Plan)
                : Plan.getNewUnit() == Unit::Loop ? checkLoopPass(S, Plan)
                                                  : Error::success())
    return E;
  if (P.IsAnalysis && (!Plan.Settings.empty() || !Plan.In.Skips.empty() ||
                       P.hasModuleHooks() || !P.Variants.empty()))
    return S.refuse(P.Class->getLocation(), "analysis",
                    "it is an analysis that depends on more than its function",
                    "port it by hand");
  for (const CXXMethodDecl *M : P.Class->methods())
    if (P.IsShared && M->isVirtual() && !M->size_overridden_methods())
      return S.refuse(M->getLocation(), "inheritance",
                      "other files may override " + nameOf(M),
                      "port it and its subclasses together, by hand");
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
