#include "Porter/Write/Twins.h"
#include "Porter/Read/PassConfig.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;
using namespace passport;
using namespace passport::porter;

Twin::Twin(const compat::CommonTwin &Row)
    : On(Row.Is == compat::CommonTwin::Machine    ? Unit::MachineFunction
         : Row.Is == compat::CommonTwin::Function ? Unit::Function
         : Row.Is == compat::CommonTwin::Loop     ? Unit::Loop
                                                  : Unit::Module),
      Header(Row.Header), IsFirst(Row.Is == compat::CommonTwin::First) {
  for (StringRef Pass : llvm::split(Row.Passes, ';'))
    Passes.emplace_back(Pass);
}

static void enter(StringRef Key, const Twin &Made, TwinMap &Twins) {
  Twins.try_emplace(Key.str(), Made);
  Twins.try_emplace(Key.split('/').first.str());
}

/// What tells \p Maker from its overloads.
static std::string findSuffix(const LegacyPass &P, const NamedDecl &Maker) {
  const auto *F = dyn_cast<FunctionDecl>(&Maker);
  return F && llvm::count(llvm::map_range(P.Makers, nameOf), nameOf(F)) > 1
             ? "/" + llvm::utostr(F->getNumParams())
             : "";
}

TwinMap porter::getKnownTwins() {
  TwinMap Known;
  for (const compat::CommonTwin &Row : compat::CommonTwins)
    enter(Row.Maker, Twin(Row), Known);
  // It only makes all functions wait for each other, as a module pass does.
  Known[compat::BarrierMaker.str()].On = Unit::Module;
  return Known;
}

namespace {
/// How a maker constructs the legacy pass.
struct Construction {
  const CXXConstructorDecl *Ctor;
  /// Those that are written.
  std::vector<std::string> Arguments = {};
  /// As in "/0=true", if it makes this class only for that argument.
  std::string Choice = "";
};
} // namespace

/// What \p F returns if it makes \p P. It may choose between two classes by a
/// parameter.
static std::pair<const Expr *, std::string> findMaking(const LegacyPass &P,
                                                       const FunctionDecl &F) {
  const auto *Body = cast<CompoundStmt>(F.getBody());
  const auto *If = dyn_cast<IfStmt>(Body->body_front());
  const auto *Flag =
      If ? dyn_cast_or_null<ParmVarDecl>(referent(If->getCond())) : nullptr;
  if (!Flag || Body->size() != (If->getElse() ? 1 : 2))
    return {findReturned(F), ""};
  for (bool IsSet : {true, false}) {
    const Stmt *Branch = IsSet           ? If->getThen()
                         : If->getElse() ? If->getElse()
                                         : Body->body_back();
    if (const auto *Return = dyn_cast<ReturnStmt>(withoutBraces(Branch));
        Return && anyIn<CXXNewExpr>(Return, [&](const CXXNewExpr &New) {
          return New.getAllocatedType()->getAsCXXRecordDecl() == P.Class;
        }))
      return {Return->getRetValue(),
              nameChoice(Flag->getFunctionScopeIndex(), IsSet)};
  }
  return {};
}

/// Nothing if a builder in another file could not do the same.
static std::optional<Construction>
readCreator(const Source &S, const LegacyPass &P, const FunctionDecl &F) {
  auto [Making, Choice] = findMaking(P, F);
  const auto *New =
      Making ? dyn_cast<CXXNewExpr>(Making->IgnoreImplicit()) : nullptr;
  if (!New)
    return std::nullopt;
  Construction Made{New->getConstructExpr()->getConstructor(), {}, Choice};
  for (const Expr *Value : New->getConstructExpr()->arguments()) {
    if (isa<CXXDefaultArgExpr>(Value))
      break;
    // The builder's argument need not be one that can be moved from.
    if (const auto *Move =
            dyn_cast<CallExpr>(Value->IgnoreUnlessSpelledInSource());
        Move && Move->isCallToStdMove())
      Value = Move->getArg(0);
    Draft E(S.Text);
    for (const auto *Use : nodesIn<DeclRefExpr>(Value)) {
      const auto *Parameter = dyn_cast<ParmVarDecl>(Use->getDecl());
      if (!Parameter && S.has(*Use->getDecl()))
        return std::nullopt;
      if (!Parameter)
        continue;
      std::string Hole = "@" + llvm::utostr(Parameter->getFunctionScopeIndex());
      E.replace(S.spanOf(*Use),
                referent(Value) == Parameter ? Hole : "(" + Hole + ")");
    }
    Made.Arguments.push_back(E.textOf(S.spanOf(*Value)));
  }
  return Made;
}

static std::optional<Construction>
readMaker(const Source &S, const LegacyPass &P, const NamedDecl &Maker) {
  if (const auto *F = dyn_cast<FunctionDecl>(&Maker)) {
    auto IsAlike = [&](const NamedDecl *Other) {
      return nameOf(Other) == nameOf(F) &&
             findSuffix(P, *Other) == findSuffix(P, *F);
    };
    return llvm::count_if(P.Makers, IsAlike) == 1 ? readCreator(S, P, *F)
                                                  : std::nullopt;
  }
  if (&Maker == P.Class && P.Constructors.size() == 1) {
    Construction Made{P.Constructors.front()};
    for (unsigned I : llvm::seq(Made.Ctor->getNumParams()))
      Made.Arguments.push_back("@" + llvm::utostr(I));
    return Made;
  }
  for (const CXXConstructorDecl *Ctor : P.Constructors)
    if (&Maker != P.Class &&
        Ctor->getFirstDecl()->getMinRequiredArguments() == 0)
      return Construction{Ctor};
  return std::nullopt;
}

static std::string construct(StringRef Class, ArrayRef<std::string> Arguments) {
  return Class.str() + "(" + llvm::join(Arguments, ", ") + ")";
}

static void addNeeds(const Usage &Uses, Twin &Made) {
  Made.Prerequisites = Uses.Prerequisites;
  for (const Claim &C : Uses.Required)
    if (!C.Of.OwnHeader.empty())
      Made.Lasting[C.Of.New] = C.Of.OwnHeader;
}

/// There is no pass to add, but only an analysis to compute.
static void addImmutable(const LegacyPass &P, StringRef Class, StringRef Header,
                         const RenameMap &Renames, TwinMap &Twins) {
  Twin None(Unit::Function, {}, "");
  None.Lasting[Class.str()] = Header;
  for (const NamedDecl *Maker : P.Makers) {
    enter(nameOf(Maker), None, Twins);
    if (auto New = Renames.find(nameOf(Maker).str()); New != Renames.end())
      enter(New->second, None, Twins);
  }
}

static Twin describePrinter(const LegacyPass &P, StringRef Header) {
  return {Unit::MachineFunction,
          {P.Stem + "BeginPass", P.Stem + "Pass", P.Stem + "EndPass"},
          Header};
}

void porter::addNewTwin(const Source &S, const PortPlan &Plan,
                        const LegacyPass &P, const PortedPass &Made,
                        const RenameMap &Renames, StringRef Header,
                        TwinMap &Twins) {
  if (P.Is == Role::Printer) {
    Twins[PrinterKey.str()] = describePrinter(P, Header);
    return;
  }
  if (P.isImmutable()) {
    RenameMap All = Renames;
    All[P.getName().str()] = Made.LegacyClass;
    return addImmutable(P, Made.NewClass, Header, All, Twins);
  }
  for (const NamedDecl *Maker : P.Makers) {
    std::optional<Construction> How = readMaker(S, P, *Maker);
    if (!How)
      continue;
    std::vector<std::string> Arguments;
    if (Made.TakesTarget)
      Arguments.emplace_back("TM");
    for (const std::string &Getter : Made.ConfigGetters)
      Arguments.push_back("Opt." + Getter.substr(3));
    llvm::append_range(Arguments, How->Arguments);
    // The pipeline is read both before and after the renaming.
    std::vector<std::string> Keys = {Maker->getNameAsString()};
    if (auto New = Renames.find(Keys.front()); New != Renames.end())
      Keys.push_back(New->second);
    if (Maker == P.Class && !Made.LegacyClass.empty())
      Keys.push_back(Made.LegacyClass.substr(Made.LegacyClass.rfind(':') + 1));
    Twin New(Made.On, {construct(Made.NewClass, Arguments)}, Header);
    addNeeds(Plan.Uses, New);
    New.GathersMachineCode = Plan.gathersMachineCode();
    for (const std::string &Key : Keys)
      enter(Key + findSuffix(P, *Maker) + How->Choice, New, Twins);
  }
}

static bool isTarget(const ParmVarDecl *Parameter) {
  return nameOf(Parameter->getType()->getPointeeCXXRecordDecl())
      .ends_with("TargetMachine");
}

std::string porter::printDefault(const ParmVarDecl &Parameter) {
  std::string Text;
  llvm::raw_string_ostream OS(Text);
  if (Parameter.hasDefaultArg())
    Parameter.getDefaultArg()->printPretty(
        OS, nullptr, Parameter.getASTContext().getPrintingPolicy());
  return Text;
}

/// The arguments for \p New, if it takes what the legacy constructor does.
/// Either may take the target as well.
static std::optional<std::vector<std::string>>
handOn(const Construction &Old, ArrayRef<ParmVarDecl *> New) {
  auto Plain = [](const ParmVarDecl *Parameter) {
    return Parameter->getType().getNonReferenceType();
  };
  std::vector<std::string> Arguments;
  auto Olds = llvm::to_vector(
      llvm::make_filter_range(Old.Ctor->parameters(), std::not_fn(isTarget)));
  ArrayRef Left(Olds);
  for (const ParmVarDecl *Parameter : New) {
    if (isTarget(Parameter)) {
      Arguments.emplace_back(Parameter->getType()->isPointerType() ? "&TM"
                                                                   : "TM");
      continue;
    }
    if (Left.empty() || !ASTContext::hasSameUnqualifiedType(Plain(Left.front()),
                                                            Plain(Parameter)))
      return std::nullopt;
    if (unsigned I = Left.consume_front()->getFunctionScopeIndex();
        I < Old.Arguments.size())
      Arguments.push_back(Old.Arguments[I]);
    else if (printDefault(*Parameter) !=
             printDefault(*Old.Ctor->getFirstDecl()->getParamDecl(I)))
      return std::nullopt;
  }
  // The target knows the level too.
  if (Left.size() == 1 && llvm::any_of(New, isTarget) &&
      isLLVM(Left.front()->getType()->getAsTagDecl(), "CodeGenOptLevel"))
    return Arguments;
  return Left.empty() ? std::optional(Arguments) : std::nullopt;
}

void porter::addOldTwin(const Source &S, const LegacyPass &P, TwinMap &Twins) {
  if (P.OffersAliases) {
    Twin None(Unit::Function, {}, "");
    None.OffersAliases = true;
    for (const NamedDecl *Maker : P.Makers)
      enter(nameOf(Maker), None, Twins);
  }
  if (Analysis A = describeAnalysis(S, *P.Class); !A.OwnHeader.empty())
    addImmutable(P, A.New, A.OwnHeader, {}, Twins);
  if (!P.Twin || S.has(*P.Twin))
    return;
  std::string Header = S.includeOf(*P.Twin);
  if (P.Is == Role::Printer) {
    Twins[PrinterKey.str()] = describePrinter(P, Header);
    return;
  }

  Unit On = P.Is == Role::Selector ? P.On : Unit::Other;
  for (const CXXMethodDecl *M : P.Twin->methods())
    On = std::min(On, findUnit(*M));
  std::vector<ArrayRef<ParmVarDecl *>> Forms;
  if (!P.Twin->hasUserDeclaredConstructor())
    Forms.emplace_back();
  for (const CXXConstructorDecl *Ctor : P.Twin->ctors())
    if (Ctor->getAccess() == AS_public)
      Forms.push_back(Ctor->parameters());
  Twin Old(On, {}, Header);
  addNeeds(readUsage(S, P), Old);
  Old.GathersMachineCode = !S.find({compat::Gatherer, "("}).empty();
  for (const NamedDecl *Maker : P.Makers)
    if (std::optional<Construction> How = readMaker(S, P, *Maker))
      for (ArrayRef<ParmVarDecl *> Form : Forms)
        if (auto Arguments = handOn(*How, Form);
            Arguments && On != Unit::Other) {
          Old.Passes = {construct(P.Twin->getName(), *Arguments)};
          enter(nameOf(Maker).str() + findSuffix(P, *Maker) + How->Choice, Old,
                Twins);
        }
}
