#include "Porter/Read/LegacyPass.h"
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

bool LegacyPass::hasKey(StringRef Key) const {
  return Is == Role::Printer
             ? Key == PrinterKey
             : llvm::is_contained(llvm::map_range(Makers, nameOf), Key);
}

Unit porter::findUnit(const CXXMethodDecl &Run) {
  for (auto [Name, On] : {std::pair("MachineFunction", Unit::MachineFunction),
                          {"Function", Unit::Function},
                          {"Module", Unit::Module}})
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

static Role findRole(const Source &S, const CXXRecordDecl *Class) {
  auto Extends = [&](StringRef Base) {
    return isKindOf(Class, Base) && !isLLVM(Class, Base);
  };
  if (Extends("SelectionDAGISelLegacy") && S.knows("SelectionDAGISelPass"))
    return Role::Selector;
  return Extends("AsmPrinter") && S.knows("setupModuleAsmPrinter")
             ? Role::Printer
             : Role::Plain;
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
  P.Is = findRole(S, Class);
  P.Makers = findMakers(S, P);
  P.Argument = findArgument(S, P);
  P.IsRegistered = !P.Argument.empty();
  // Its class may be private, and users know the function that creates it.
  if (StringRef Maker = nameOf(P.Makers.front()); !P.IsRegistered)
    P.Argument =
        hyphenate(Maker.starts_with("create") ? stemOf(Maker) : P.Stem);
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

/// A new-PM pass belongs to the legacy pass with its name, or else to the one
/// that calls the same code.
static void markPorted(const Source &S, std::vector<LegacyPass> &Passes) {
  for (const FunctionDecl *F : S.Functions) {
    const auto *Run = dyn_cast<CXXMethodDecl>(F);
    // A selector inherits its run method.
    for (LegacyPass &P : Passes)
      if (P.Is == Role::Selector && isa<CXXConstructorDecl>(F) &&
          isKindOf(Run->getParent(), "SelectionDAGISelPass")) {
        P.IsPorted = true;
        P.Twin = Run->getParent();
      }
    if (nameOf(Run) != "run" || Run->getNumParams() < 2 ||
        !isLLVM(Run->getParamDecl(1)->getType()->getPointeeCXXRecordDecl(),
                "AnalysisManager"))
      continue;
    StringRef Twin = Run->getParent()->getName();
    Twin.consume_back("Analysis");
    auto Owner = llvm::find_if(
        Passes, [&](const LegacyPass &P) { return P.Stem == stemOf(Twin); });
    if (Owner != Passes.end() && Run->getParent()->getName() == Twin)
      Owner->Twin = Run->getParent();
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
