#include "Porter/LegacyPass.h"
#include "Porter/HiddenCode.h"
#include "Support/Diagnostics.h"
#include "clang/AST/DeclTemplate.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include <set>

using namespace clang;
using namespace passport;
using namespace passport::porter;

bool porter::isPropertyGetter(StringRef Method) {
  return llvm::is_contained(
      {"getRequiredProperties", "getSetProperties", "getClearedProperties"},
      Method);
}

bool porter::isDescription(StringRef Method) {
  return Method == "getAnalysisUsage" || Method == "getPassName" ||
         isPropertyGetter(Method);
}

const CXXMethodDecl *LegacyPass::findOverride(StringRef Name) const {
  for (const CXXMethodDecl *M : Class->methods())
    if (nameOf(M) == Name && M->size_overridden_methods())
      return M;
  return nullptr;
}

const CXXMethodDecl *LegacyPass::findRun() const {
  for (StringRef Name : {"runOnMachineFunction", "runOnFunction", "runOnModule",
                         "runOnLoop", "runOnSCC", "runOnRegion"})
    if (const CXXMethodDecl *M = findOverride(Name))
      return cast_or_null<CXXMethodDecl>(M->getDefinition());
  return nullptr;
}

static std::string stemOf(StringRef Name) {
  for (StringRef Suffix : {"Pass", "Legacy", "Wrapper", "Pass"})
    if (Name != Suffix)
      Name.consume_back(Suffix);
  return Name.str();
}

static Unit unitOf(const CXXRecordDecl &Class) {
  if (derivesFrom(Class, "MachineFunctionPass"))
    return Unit::MachineFunction;
  if (derivesFrom(Class, "FunctionPass"))
    return Unit::Function;
  return derivesFrom(Class, "ModulePass") ? Unit::Module : Unit::Other;
}

static StringRef literalOf(const Expr &E) {
  StringRef Text;
  forEach<clang::StringLiteral>(&E, [&](const clang::StringLiteral &L) {
    if (Text.empty())
      Text = L.getBytes();
  });
  return Text;
}

/// From INITIALIZE_PASS, RegisterPass or Passport's addLegacyPass.
static std::string findArgument(const Source &S, const CXXRecordDecl &Class) {
  StringRef Found;
  for (const FunctionDecl *F : S.Functions) {
    forEach<CXXConstructExpr>(F->getBody(), [&](const CXXConstructExpr &Made) {
      if (isLLVM(Made.getConstructor()->getParent(), "PassInfo") &&
          Made.getNumArgs() > 2 &&
          anyIn<DeclRefExpr>(Made.getArg(2), [&](const DeclRefExpr &ID) {
            return ID.getDecl()->getDeclContext() == &Class;
          }))
        Found = literalOf(*Made.getArg(1));
    });
    forEach<CallExpr>(F->getBody(), [&](const CallExpr &Call) {
      if (nameOf(Call.getDirectCallee()) == "addLegacyPass" &&
          classArgument(Call) == &Class)
        Found = literalOf(*Call.getArg(0));
    });
  }
  for (const Decl *D : S.TopLevel)
    if (const auto *Var = dyn_cast<VarDecl>(D); Var && Var->hasInit())
      if (const auto *Type = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
              Var->getType()->getAsCXXRecordDecl());
          isLLVM(Type, "RegisterPass") &&
          Type->getTemplateArgs()[0].getAsType()->getAsCXXRecordDecl() ==
              &Class)
        Found = literalOf(*Var->getInit());
  if (!Found.empty())
    return Found.str();
  std::string Made = llvm::convertToSnakeFromCamelCase(stemOf(Class.getName()));
  llvm::replace(Made, '_', '-');
  return Made;
}

/// The file's functions and classes that \p Body uses directly.
static std::set<const Decl *> findOwnUses(const Source &S, const Stmt *Body) {
  std::set<const Decl *> Used;
  forEach<CallExpr>(Body, [&](const CallExpr &Call) {
    const FunctionDecl *Callee = Call.getDirectCallee();
    if (Callee && Callee->getDefinition() && S.has(*Callee->getDefinition()))
      Used.insert(Callee->getCanonicalDecl());
  });
  return Used;
}

/// A new-PM pass belongs to the legacy pass with its name, or else to the one
/// that calls the same code.
static void markPorted(const Source &S, std::vector<LegacyPass> &Passes) {
  for (const FunctionDecl *F : S.Functions) {
    const auto *Run = dyn_cast<CXXMethodDecl>(F);
    if (nameOf(Run) != "run" || Run->getNumParams() < 2 ||
        !isLLVM(Run->getParamDecl(1)->getType()->getPointeeCXXRecordDecl(),
                "AnalysisManager"))
      continue;
    StringRef Twin = Run->getParent()->getName();
    Twin.consume_back("Analysis");
    auto Owner = llvm::find_if(
        Passes, [&](const LegacyPass &P) { return P.Stem == stemOf(Twin); });
    std::set<const Decl *> Shared = findOwnUses(S, Run->getBody());
    if (Owner == Passes.end())
      Owner = llvm::find_if(Passes, [&](const LegacyPass &P) {
        return (!P.IsPorted && (P.getName().contains("Legacy") ||
                                P.getName().contains("Wrapper"))) ||
               (P.findRun() &&
                llvm::any_of(findOwnUses(S, P.findRun()->getBody()),
                             [&](const Decl *D) { return Shared.count(D); }));
      });
    if (Owner != Passes.end())
      Owner->IsPorted = true;
  }
}

std::vector<LegacyPass> porter::findPasses(const Source &S) {
  llvm::SetVector<const CXXRecordDecl *> Classes(llvm::from_range, S.Classes);
  for (const FunctionDecl *F : S.Functions)
    if (isa<CXXMethodDecl>(F) && nameOf(F).starts_with("runOn"))
      Classes.insert(cast<CXXMethodDecl>(F)->getParent());
  // A pass that no source runs belongs to the source that has its ID.
  for (const Decl *D : S.TopLevel)
    if (const auto *ID = dyn_cast<VarDecl>(D);
        ID && ID->isStaticDataMember() && nameOf(ID) == "ID") {
      const auto *Class = cast<CXXRecordDecl>(ID->getDeclContext());
      if (llvm::none_of(Class->methods(), [](const CXXMethodDecl *M) {
            return nameOf(M).starts_with("runOn") && !M->isDefined();
          }))
        Classes.insert(Class);
    }

  std::vector<LegacyPass> Passes;
  for (const CXXRecordDecl *Class : Classes) {
    if (!derivesFrom(*Class, "Pass"))
      continue;
    LegacyPass P{Class,
                 unitOf(*Class),
                 findArgument(S, *Class),
                 stemOf(Class->getName()),
                 false,
                 {}};
    auto Base = llvm::find_if(Passes, [&](const LegacyPass &B) {
      return S.has(*B.Class) && Class->isDerivedFrom(B.Class);
    });
    (Base == Passes.end() ? Passes : Base->Variants).push_back(std::move(P));
  }
  llvm::erase_if(Passes, [](const LegacyPass &P) {
    return P.Class->isAbstract() && P.Variants.empty();
  });
  markPorted(S, Passes);
  return Passes;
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
                   llvm::is_contained({"doInitialization", "doFinalization",
                                       "releaseMemory", "print"},
                                      Name);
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
  return Error::success();
}

static Error checkVariant(const Source &S, const LegacyPass &Variant) {
  for (const Decl *D : Variant.Class->decls()) {
    StringRef Name = nameOf(dyn_cast<NamedDecl>(D));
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
  for (const FunctionDecl *F : S.Functions)
    if (anyIn<CallExpr>(F->getBody(), [&](const CallExpr &Call) {
          return nameOf(Call.getDirectCallee()).starts_with("getAnalysis") &&
                 classArgument(Call) == P.Class;
        }))
      return true;
  const CXXMethodDecl *Usage = P.findOverride("getAnalysisUsage");
  return !S.has(*P.Class) && Usage && P.findRun() &&
         anyIn<CallExpr>(Usage->getBody(),
                         [](const CallExpr &Call) {
                           return nameOf(Call.getDirectCallee()) ==
                                  "setPreservesAll";
                         }) &&
         !anyIn<ReturnStmt>(P.findRun()->getBody(), [](const ReturnStmt &R) {
           return !returnsFalse(&R);
         });
}

Error porter::checkShape(const Source &S, const LegacyPass &P) {
  SourceLocation At = P.Class->getLocation();
  if (P.On != Unit::MachineFunction && P.On != Unit::Function)
    return S.refuse(At, "unit",
                    "it is neither a machine pass nor an IR function pass",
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
        derivesFrom(*Base, "Pass") && !isLLVM(Base, "MachineFunctionPass") &&
        !isLLVM(Base, "FunctionPass"))
      return S.refuse(B.getBeginLoc(), "inheritance",
                      "it derives from the pass " + Base->getName() +
                          ", whose code is in another file",
                      "port that class and this one together, by hand");
  for (const LegacyPass &Variant : P.Variants)
    if (Error E = checkVariant(S, Variant))
      return E;
  if (!P.findRun() || !S.has(*P.findRun()))
    return S.refuse(At, "elsewhere", "its run method is not in this file",
                    "port the file that defines it");
  if (Error E = checkMembers(S, P))
    return E;
  return checkHiddenCode(S, P);
}
