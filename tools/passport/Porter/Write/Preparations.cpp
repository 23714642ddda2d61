// Edits that change nothing that a legacy pass does, and give it a shape that
// can be ported.

#include "Porter/Write/Rendering.h"
#include "absl/strings/substitute.h"

using namespace clang;
using namespace passport;
using namespace passport::porter;

/// Whether it is a pass only so as to hand an ID to its own base.
static bool onlyForwards(const Source &S, const LegacyPass &Base) {
  auto Forwards = [&](const CXXConstructorDecl *Ctor) {
    return S.has(*Ctor) && Ctor->getNumParams() == 1 &&
           Ctor->hasTrivialBody() &&
           llvm::none_of(Ctor->inits(), [](const CXXCtorInitializer *Init) {
             return Init->isWritten() && !Init->isBaseInitializer();
           });
  };
  return S.has(*Base.Class) && Base.Class->getNumBases() == 1 &&
         Base.Constructors.size() == 1 && Forwards(Base.Constructors.front()) &&
         llvm::none_of(Base.Class->methods(), [](const CXXMethodDecl *M) {
           return M->isVirtual() && !M->isImplicit();
         });
}

bool porter::separateVariants(const Source &S, const LegacyPass &Base,
                              Draft &E) {
  auto IsDirect = [&](const LegacyPass &P) {
    return P.Run && S.has(*P.Class) &&
           P.Class->bases_begin()->getType()->getAsCXXRecordDecl() ==
               Base.Class &&
           llvm::all_of(P.Constructors, [&](const CXXConstructorDecl *Ctor) {
             return S.has(*Ctor) && !Ctor->isDelegatingConstructor();
           });
  };
  if (Base.Variants.empty() || !onlyForwards(S, Base) ||
      !llvm::all_of(Base.Variants, IsDirect))
    return false;

  const CXXBaseSpecifier &Root = *Base.Class->bases_begin();
  std::string Pass = S.spell(Root.getType());
  E.replace({S.spanOf(Base.Class->getLocation()).End,
             S.spanOf(Root.getSourceRange()).End},
            "");
  for (const FunctionDecl *Each : Base.Constructors.front()->redecls())
    E.remove(withComments(S.Text, S.spanOf(*Each)));
  for (const LegacyPass &P : Base.Variants) {
    E.insert(S.spanOf(P.Class->bases_begin()->getSourceRange()).Begin,
             "public " + Pass + ", ");
    for (const CXXConstructorDecl *Ctor : P.Constructors)
      E.replace(
          S.spanOf((*Ctor->init_begin())->getBaseClassLoc().getSourceRange()),
          Pass);
  }
  return true;
}

bool porter::keepBaseArguments(const Source &S, const LegacyPass &P, Draft &E) {
  std::vector<const ParmVarDecl *> Lost = findBaseArguments(P);
  if (Lost.empty() || !S.has(*P.Class) || !S.has(*P.Constructors.front()))
    return false;
  size_t AfterBases = 0;
  for (const CXXCtorInitializer *Init : P.Constructors.front()->inits())
    if (Init->isWritten() && Init->isBaseInitializer())
      AfterBases = std::max(AfterBases, S.spanOf(Init->getSourceRange()).End);
  for (const ParmVarDecl *Parameter : Lost) {
    StringRef Name = Parameter->getName();
    E.insert(S.spanOf(P.Class->getBraceRange().getBegin()).End,
             ("\n" + S.spell(Parameter->getType()) + " " + Name + ";\n").str());
    E.insert(AfterBases, (", " + Name + "(" + Name + ")").str());
  }
  return true;
}

bool porter::passLateSetting(const Source &S, const LegacyPass &P, Draft &E) {
  auto [Set, Value] = findLateSetting(S, P);
  if (!Set || P.Constructors.size() != 1)
    return false;
  const auto *Body = cast<CompoundStmt>(S.functionOf(*Set).getBody());
  const auto *Field = dyn_cast<FieldDecl>(Set->getMemberDecl());
  const CXXConstructorDecl &Ctor = *P.Constructors.front();
  auto Written = llvm::make_filter_range(
      Ctor.inits(), std::mem_fn(&CXXCtorInitializer::isWritten));
  if (Body->size() != 3 || !isa<DeclStmt>(Body->body_front()) ||
      !isa_and_nonnull<ParmVarDecl>(referent(Value)) || !Field ||
      !Field->hasInClassInitializer() || Ctor.getNumParams() ||
      Ctor.isOutOfLine() || !S.has(Ctor) || !Ctor.hasTrivialBody() ||
      !llvm::hasSingleElement(Written))
    return false;

  std::string Name = Field->getNameAsString();
  E.insert(S.spanOf(Ctor).Begin, Ctor.isExplicit() ? "" : "explicit ");
  E.insert(S.spanOf(Ctor.getFunctionTypeLoc().getRParenLoc()).Begin,
           absl::Substitute("$0 $1 = $2", S.spell(Field->getType()), Name,
                            S.textOf(*Field->getInClassInitializer()).str()));
  E.insert(S.spanOf((*Written.begin())->getSourceRange()).End,
           absl::Substitute(", $0($0)", Name));
  E.replace(S.spanOf(*Body),
            absl::Substitute("{\nreturn new $0($1);\n}", P.getName().str(),
                             S.textOf(*Value).str()));
  return true;
}

bool porter::usePrinterGetters(const Source &S, const LegacyPass &P, Draft &E) {
  if (P.Is != Role::Printer)
    return false;
  bool Found = false;
  for (const auto *Call : S.findAll<CXXMemberCallExpr>()) {
    if (isFetch(*Call) && !isGuardedFetch(S, *Call) &&
        nameOf(Call->getMethodDecl()) == "getAnalysisIfAvailable" &&
        P.owns(S.functionOf(*Call)) &&
        isa_and_nonnull<DeclStmt>(S.parentOf(*Call))) {
      E.replace(S.spanOf(*Call),
                "getResolver() ? " + S.textOf(*Call).str() + " : nullptr");
      Found = true;
    }
    const auto *Fetch = dyn_cast<CXXMemberCallExpr>(
        Call->getImplicitObjectArgument()->IgnoreImpCasts());
    if (!Fetch || !isFetch(*Fetch) ||
        nameOf(Fetch->getMethodDecl()) != "getAnalysis" ||
        !P.owns(S.functionOf(*Call)) || !Call->isLValue() || Call->getNumArgs())
      continue;
    std::string Getter =
        compat::lookUp(compat::PrinterGetters, nameOf(classArgument(*Fetch)))
            .str();
    if (Getter.empty())
      continue;
    // The function may have a variable that hides the printer's.
    if (size_t At = Getter.find("*MF");
        At != std::string::npos &&
        S.hasToken(S.spanOf(S.functionOf(*Call)), "MF"))
      Getter.insert(At + 1, "this->");
    bool IsOperand = isa_and_nonnull<MemberExpr>(S.parentOf(*Call));
    E.replace(S.spanOf(*Call), IsOperand ? "(*" + Getter + ")" : "*" + Getter);
    Found = true;
  }
  return Found;
}
