#include "Porter/Read/LegacyPass.h"
#include "Compat/CommonPasses.h"
#include "clang/AST/DeclTemplate.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;
using namespace passport;
using namespace passport::porter;

const CXXMethodDecl *LegacyPass::findOverride(StringRef Name) const {
  for (const CXXMethodDecl *M : Class->methods())
    if (nameOf(M) == Name && M->size_overridden_methods())
      return M;
  return nullptr;
}

const CXXRecordDecl *LegacyPass::getBase() const {
  for (const CXXBaseSpecifier &B : Class->bases())
    if (isKindOf(B.getType()->getAsCXXRecordDecl(), "Pass"))
      return B.getType()->getAsCXXRecordDecl();
  return nullptr;
}

bool porter::isRootPass(const CXXRecordDecl *Class) {
  return llvm::any_of(std::array{"Pass", "ModulePass", "FunctionPass",
                                 "LoopPass", "MachineFunctionPass"},
                      [&](const char *Name) { return isLLVM(Class, Name); });
}

const CXXRecordDecl *porter::findBaseTwin(const Source &S,
                                          const LegacyPass &P) {
  const CXXRecordDecl *Base = P.getBase();
  for (const NamedDecl *D : Base->getDeclContext()->lookup(
           &S.Context.Idents.get(stemOf(Base->getName()) + "Pass")))
    if (const auto *Twin = dyn_cast<CXXRecordDecl>(D);
        Twin && Twin->hasDefinition() && !isKindOf(Twin, "Pass") &&
        S.fileOf(*Twin) == S.fileOf(*Base))
      return Twin;
  return nullptr;
}

const FunctionDecl *LegacyPass::findMethodAt(const Source &S, size_t At) const {
  for (const FunctionDecl *F : S.Functions)
    if (owns(*F) && S.spanOf(*F).contains(At))
      return F;
  return nullptr;
}

bool LegacyPass::isMadeBy(const FunctionDecl &F) const {
  return !isa<CXXMethodDecl>(F) &&
         anyIn<CXXNewExpr>(F.getBody(), [&](const CXXNewExpr &New) {
           return New.getAllocatedType()->getAsCXXRecordDecl() == Class;
         });
}

bool LegacyPass::hasOwnCreator() const {
  const auto *F = dyn_cast<FunctionDecl>(Makers.front());
  return F && !anyIn<CXXNewExpr>(F->getBody(), [&](const CXXNewExpr &New) {
           const CXXRecordDecl *Made =
               New.getAllocatedType()->getAsCXXRecordDecl();
           return Made != Class && isKindOf(Made, "Pass");
         });
}

bool LegacyPass::hasKey(StringRef Key) const {
  return Is == Role::Printer
             ? Key == PrinterKey
             : llvm::is_contained(llvm::map_range(Makers, nameOf), Key);
}

bool LegacyPass::isAlwaysIdle() const {
  return Run && !anyIn<ReturnStmt>(Run->getBody(), [](const ReturnStmt &R) {
           return !returnsFalse(&R);
         });
}

Unit porter::findUnit(const CXXMethodDecl &Run) {
  for (auto [Name, On] : {std::pair("MachineFunction", Unit::MachineFunction),
                          {"Function", Unit::Function},
                          {"Module", Unit::Module},
                          {"Loop", Unit::Loop}})
    if (nameOf(&Run) == "run" && Run.getNumParams() &&
        isLLVM(Run.getParamDecl(0)->getType()->getPointeeCXXRecordDecl(), Name))
      return On;
  return Unit::Other;
}

std::string porter::hyphenate(StringRef Stem) {
  std::string Made = llvm::convertToSnakeFromCamelCase(Stem);
  llvm::replace(Made, '_', '-');
  return Made;
}

std::string porter::stemOf(StringRef Name) {
  Name.consume_front("create");
  for (StringRef Suffix : {"Pass", "Legacy", "Wrapper", "Pass"})
    if (Name != Suffix)
      Name.consume_back(Suffix);
  return Name.str();
}

/// From INITIALIZE_PASS, RegisterPass or Passport's addLegacyPass.
static std::string findArgument(const Source &S, const LegacyPass &P) {
  const Expr *Found = nullptr;
  for (const auto *Made : S.findAll<CXXConstructExpr>())
    if (isLLVM(Made->getConstructor()->getParent(), "PassInfo") &&
        Made->getNumArgs() > 2 &&
        anyIn<DeclRefExpr>(Made->getArg(2), [&](const DeclRefExpr &ID) {
          return P.owns(*ID.getDecl());
        }))
      Found = Made->getArg(1);
  if (!P.Registrations.empty())
    Found = P.Registrations.back()->getArg(0);
  for (const Decl *D : S.TopLevel)
    if (const auto *Var = dyn_cast<VarDecl>(D); Var && Var->hasInit())
      if (const auto *Type = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
              Var->getType()->getAsCXXRecordDecl());
          isLLVM(Type, "RegisterPass") &&
          Type->getTemplateArgs()[0].getAsType()->getAsCXXRecordDecl() ==
              P.Class)
        Found = Var->getInit();
  for (const auto *Literal : nodesIn<clang::StringLiteral>(Found))
    if (Literal->getLength())
      return Literal->getBytes().str();
  return "";
}

static std::vector<const NamedDecl *> findMakers(const Source &S,
                                                 const LegacyPass &P) {
  std::vector<const NamedDecl *> Found;
  llvm::copy_if(S.Functions, std::back_inserter(Found),
                [&](const FunctionDecl *F) { return P.isMadeBy(*F); });
  for (const Decl *D : S.TopLevel)
    if (const auto *Var = dyn_cast<VarDecl>(D);
        Var && Var->hasInit() && Var->getType()->isReferenceType())
      if (const ValueDecl *ID = referent(Var->getInit());
          nameOf(ID) == "ID" && P.owns(*ID))
        Found.push_back(Var);
  Found.push_back(P.Class);
  return Found;
}

static Role findRole(const Source &S, const LegacyPass &P) {
  auto Extends = [&](StringRef Base) {
    return isKindOf(P.Class, Base) && !isLLVM(P.Class, Base);
  };
  if (Extends("SelectionDAGISelLegacy") && S.knows("SelectionDAGISelPass"))
    return Role::Selector;
  if (Extends("AsmPrinter") && S.knows("setupModuleAsmPrinter"))
    return Role::Printer;
  const CXXRecordDecl *Base = P.getBase();
  if (!Base || P.On == Unit::Other || isKindOf(Base, "ImmutablePass") ||
      isRootPass(Base) || S.has(*Base) || !S.has(*P.Class))
    return Role::Plain;
  return isLLVM(Base, compat::ThunkBase) ? Role::Thunks : Role::Derived;
}

/// This file fetches it; or others can, and it says that it never changes code.
static bool isAnalysis(const Source &S, const LegacyPass &P) {
  if (P.isImmutable())
    return true;
  for (const auto *Call : S.findAll<CallExpr>())
    if (nameOf(Call->getDirectCallee()).starts_with("getAnalysis") &&
        classArgument(*Call) == P.Class)
      return true;
  const CXXMethodDecl *Usage = P.findOverride("getAnalysisUsage");
  return (P.IsShared || !S.has(*P.Class)) && P.IsRegistered && Usage &&
         anyIn<CallExpr>(Usage->getBody(),
                         [](const CallExpr &Call) {
                           return nameOf(Call.getDirectCallee()) ==
                                  "setPreservesAll";
                         }) &&
         P.isAlwaysIdle();
}

static LegacyPass readPass(const Source &S, const CXXRecordDecl *Class) {
  LegacyPass P;
  P.Class = Class;
  P.Stem = stemOf(Class->getName());
  if (isKindOf(Class, "MachineFunctionPass"))
    P.On = Unit::MachineFunction;
  else if (isKindOf(Class, "FunctionPass"))
    P.On = Unit::Function;
  else if (isKindOf(Class, "ModulePass"))
    P.On = Unit::Module;
  else if (isKindOf(Class, "LoopPass"))
    P.On = Unit::Loop;
  if (size_t Begin = S.Text.find(BorrowedBegin); S.has(*Class))
    P.IsShared =
        Span{Begin, S.Text.find(BorrowedEnd)}.contains(S.spanOf(*Class).Begin);
  for (StringRef Name : {"runOnMachineFunction", "runOnFunction", "runOnModule",
                         "runOnLoop", "runOnSCC", "runOnRegion"})
    if (const CXXMethodDecl *M = P.findOverride(Name); M && !P.Run)
      P.Run = cast_or_null<CXXMethodDecl>(M->getDefinition());
  for (const CXXConstructorDecl *C : Class->ctors())
    if (C->isUserProvided() && C->getDefinition())
      P.Constructors.push_back(cast<CXXConstructorDecl>(C->getDefinition()));
  for (const auto *Call : S.findAll<CallExpr>())
    if (nameOf(Call->getDirectCallee()) == "addLegacyPass" &&
        classArgument(*Call) == Class)
      P.Registrations.push_back(Call);
  P.Is = findRole(S, P);
  P.Makers = findMakers(S, P);
  P.Argument = findArgument(S, P);
  P.IsRegistered = !P.Argument.empty();
  P.IsAnalysis = isAnalysis(S, P);
  // Its class may be private, and users know the function that creates it.
  if (StringRef Maker = nameOf(P.Makers.front()); !P.IsRegistered)
    P.Argument = hyphenate(Maker.starts_with("create") && P.hasOwnCreator()
                               ? stemOf(Maker)
                               : P.Stem);
  return P;
}

/// The file's functions that \p Body calls.
static std::set<const Decl *> findOwnUses(const Source &S, const Stmt *Body) {
  std::set<const Decl *> Used;
  for (const auto *Call : nodesIn<CallExpr>(Body))
    if (const FunctionDecl *Callee = Call->getDirectCallee();
        Callee && Callee->getDefinition() && S.has(*Callee->getDefinition()))
      Used.insert(Callee->getCanonicalDecl());
  return Used;
}

/// Whether all it does is to offer a target's alias analysis, which the file's
/// headers have for the new manager too.
static bool offersAliases(const Source &S, const LegacyPass &P) {
  auto GivesAliases = [](const CXXRecordDecl *Class) {
    return llvm::any_of(Class->methods(), [](const CXXMethodDecl *M) {
      return isKindOf(
          M->getReturnType().getNonReferenceType()->getAsCXXRecordDecl(),
          "AAResultBase");
    });
  };
  return isKindOf(P.Class, "ImmutablePass") &&
         (isKindOf(P.Class, "ExternalAAWrapperPass") ||
          GivesAliases(P.Class)) &&
         llvm::any_of(S.NewAnalyses, [&](const CXXRecordDecl *New) {
           return S.fileOf(*New) == S.fileOf(*P.Class) && GivesAliases(New);
         });
}

/// A new-PM pass belongs to the legacy pass with its name, or else to the one
/// that calls the same code.
static void markPorted(const Source &S, std::vector<LegacyPass> &Passes) {
  std::vector<const CXXMethodDecl *> Runs;
  for (const FunctionDecl *F : S.Functions) {
    const auto *Run = dyn_cast<CXXMethodDecl>(F);
    // A selector inherits its run method.
    for (LegacyPass &P : Passes)
      if (P.Is == Role::Selector && isa<CXXConstructorDecl>(F) &&
          isKindOf(Run->getParent(), "SelectionDAGISelPass")) {
        P.IsPorted = true;
        P.Twin = Run->getParent();
      }
    if (nameOf(Run) == "run" && Run->getNumParams() >= 2 &&
        isLLVM(Run->getParamDecl(1)->getType()->getPointeeCXXRecordDecl(),
               "AnalysisManager"))
      Runs.push_back(Run);
  }
  for (const CXXMethodDecl *Run : Runs) {
    StringRef Twin = Run->getParent()->getName();
    bool IsPass = !Twin.consume_back("Analysis");
    std::string Stem = stemOf(Twin);
    auto Owner = llvm::find_if(
        Passes, [&](const LegacyPass &P) { return P.Stem == Stem; });
    // It may be named for the creator, and have the target's name in front.
    if (Owner == Passes.end())
      Owner = llvm::find_if(Passes, [&](const LegacyPass &P) {
        return (P.hasOwnCreator() &&
                stemOf(nameOf(P.Makers.front())) == Stem) ||
               (!P.IsPorted && StringRef(Stem).ends_with(P.Stem));
      });
    bool IsSure =
        Owner != Passes.end() || (Runs.size() == 1 && Passes.size() == 1);
    std::set<const Decl *> Shared = findOwnUses(S, Run->getBody());
    if (Owner == Passes.end())
      Owner = llvm::find_if(Passes, [&](const LegacyPass &P) {
        return (!P.IsPorted && P.Is == Role::Plain &&
                (P.getName().contains("Legacy") ||
                 P.getName().contains("Wrapper"))) ||
               (P.Run &&
                llvm::any_of(findOwnUses(S, P.Run->getBody()),
                             [&](const Decl *D) { return Shared.count(D); }));
      });
    if (Owner == Passes.end())
      continue;
    Owner->IsPorted = true;
    if (IsSure && IsPass)
      Owner->Twin = Run->getParent();
  }
  for (LegacyPass &P : Passes) {
    P.OffersAliases = offersAliases(S, P);
    P.IsPorted |= P.OffersAliases;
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
    if (!isKindOf(Class, "Pass") || isLLVM(Class, "Pass"))
      continue;
    auto Base = llvm::find_if(Passes, [&](const LegacyPass &B) {
      return S.has(*B.Class) && Class->isDerivedFrom(B.Class);
    });
    (Base == Passes.end() ? Passes : Base->Variants)
        .push_back(readPass(S, Class));
  }
  llvm::erase_if(Passes, [](const LegacyPass &P) {
    return P.Class->isAbstract() && P.Variants.empty();
  });
  // The new passes call whichever printer the target makes.
  for (LegacyPass &P : Passes)
    if (P.Is == Role::Printer)
      P.Variants.clear();
  markPorted(S, Passes);
  return Passes;
}
