#include "Porter/Plan/PortPlan.h"
#include "Porter/Read/Effects.h"
#include "Porter/Read/HiddenCode.h"
#include "Porter/Read/Members.h"

using namespace clang;
using namespace passport;
using namespace passport::porter;

const CXXMethodDecl *PortPlan::findMethod(const LegacyPass &Face,
                                          StringRef Name) const {
  const CXXMethodDecl *Own = Face.findOverride(Name);
  return Own ? Own : Pass.findOverride(Name);
}

bool PortPlan::isRequired(const LegacyPass &Face) const {
  // The legacy manager does these even for a function that the pass skips.
  return !Guard ||
         (!isDeclared() && (findMethod(Face, "getSetProperties") ||
                            findMethod(Face, "getClearedProperties")));
}

std::string porter::nameClass(const Source &S, const LegacyPass &P,
                              StringRef Suffix, StringRef Spare) {
  std::string Name = P.Stem + Suffix.str();
  // The old class gives its own name up.
  return Name == P.getName() || !S.knows(Name) ? Name : P.Stem + Spare.str();
}

static std::string explainKeeping(const Source &S, const PortPlan &Plan) {
  const LegacyPass &P = Plan.Pass;
  if (P.IsAnalysis)
    return "other passes read it";
  if (P.hasModuleHooks())
    return "it has work to do for each module";
  if (const CXXDestructorDecl *End = P.Class->getDestructor();
      End && End->isUserProvided() && !End->hasTrivialBody())
    return "its destructor must run only once";
  for (const CXXConstructorDecl *Ctor : P.Constructors)
    for (const Stmt *Each : ConstructorParts(*Ctor, OfImpl, Plan.Settings).Code)
      if (dependsOnRepeating(S, Each))
        return "its members must be made only once";
  for (const CXXBaseSpecifier &B : P.Class->bases())
    if (const CXXRecordDecl *Base = B.getType()->getAsCXXRecordDecl();
        !isKindOf(Base, "Pass") &&
        (!Base->field_empty() ||
         !Base->forallBases(std::mem_fn(&CXXRecordDecl::field_empty))))
      return Base->getNameAsString() + " may carry state between functions";

  if (hasHiddenMembers(S, P))
    return "code under #if may carry state between functions";
  std::vector<const FieldDecl *> Carried = findCarriedState(S, P);
  if (Carried.empty())
    return "";
  return Carried.front()->getNameAsString() +
         (Carried.size() > 1 ? " and others" : "") +
         " may carry state between functions";
}

/// \p Call is made only under the legacy manager.
static void planPrinterFetch(const Source &S, const CallExpr &Call,
                             PortPlan &Plan) {
  StringRef Wrapper = nameOf(classArgument(Call));
  for (const compat::PrinterMember &Row : compat::PrinterMembers)
    if (Row.Wrapper == Wrapper &&
        !S.find({Row.Setting.split(' ').first, "="}).empty())
      return Plan.PrinterMembers.push_back(&Row);
  Plan.Notes.push_back(S.placeOf(Call.getExprLoc()) +
                       ": under the new manager, the printer has no " +
                       Wrapper.str());
}

Expected<PortPlan> porter::planPort(const Source &S, const LegacyPass &P,
                                    Style As) {
  PortPlan Plan;
  Plan.Pass = P;
  Plan.As = As;
  if (Plan.isDeclared() &&
      (P.Is != Role::Plain || P.On == Unit::Module || P.On == Unit::Loop))
    return S.refuse(P.Class->getLocation(), "declared",
                    "it is no plain pass of functions", "use --style=upstream");
  if (P.Is != Role::Plain) {
    if (Error E = checkRole(S, P))
      return E;
    for (const auto *Call : S.findAll<CallExpr>())
      if (isFetch(*Call) && isGuardedFetch(S, *Call))
        planPrinterFetch(S, *Call, Plan);
    return Plan;
  }
  Plan.Uses = readUsage(S, P);
  // What it waits for comes first: nobody can port it until that is done.
  if (Error E = checkAnalysesExist(S, P, Plan.Uses))
    return E;
  if (Error E = checkShape(S, P))
    return E;
  if (const Stmt *Unread = Plan.Uses.Unread)
    return S.refuse(Unread->getBeginLoc(), "usage",
                    "getAnalysisUsage has a statement that is neither an if "
                    "nor a call on its AnalysisUsage",
                    "write its requirements out there, one call each");
  if (Error E = findInputs(S, P, Plan.Uses).moveInto(Plan.In))
    return E;

  Plan.Settings = findSettings(P);
  Plan.WhyKept = explainKeeping(S, Plan);
  if (Plan.In.Skips.size() == 1)
    Plan.Guard = findSkipGuard(S, P, *Plan.In.Skips[0].Node, Plan.isKept());
  Plan.ImplName = Plan.isDeclared() || P.IsAnalysis
                      ? P.getName().str()
                      : nameClass(S, P, "Impl", "PassImpl");
  Plan.RunName =
      P.Class->lookup(&S.Context.Idents.get("run")).empty() ? "run" : "runPass";
  // An Impl that lasts for one function empties its members by dying.
  const CXXMethodDecl *Release = P.findOverride("releaseMemory");
  auto Empties = [&](const Stmt *Each) { return findReset(S, *Each).Empties; };
  Plan.Releases =
      Release && !(Plan.makesImpl() && S.usesOf(*Release).empty() &&
                   llvm::all_of(Release->getBody()->children(), Empties));
  if (Error E =
          Plan.isDeclared() ? planDeclaration(S, Plan) : checkUpstream(S, Plan))
    return E;
  bindInputs(S, Plan);
  // The new manager may drop what it would point to, and keep the result.
  for (const Binding &B : Plan.Bindings)
    if (P.IsAnalysis && (B.AddsMember || B.OldMember) && !B.Of.IsImmutable)
      return S.refuse(P.Class->getLocation(), "analysis",
                      "it is an analysis that may hold on to " + B.Of.Result,
                      "have only its run method use that, or port it by hand");
  for (const Stmt *Each : Plan.In.Assertions)
    Plan.Notes.push_back(S.placeOf(Each->getBeginLoc()) +
                         ": an assertion about the legacy manager is removed");
  for (const compat::CommonTwin *Before : Plan.Uses.Prerequisites)
    if (!Plan.Uses.IsUsualLoop)
      Plan.Notes.push_back(("a new pipeline must run " + Before->Passes +
                            " before the port of " + P.getName())
                               .str());
  return Plan;
}
