#include "Porter/PortPlan.h"
#include "Porter/CarriedState.h"
#include "Porter/HiddenCode.h"
#include "Porter/SkipGuard.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;
using namespace passport;
using namespace passport::porter;

static std::string explainKeeping(const Source &S, const LegacyPass &P,
                                  const Constructors &Ctors) {
  if (P.findOverride("doInitialization") || P.findOverride("doFinalization"))
    return "it has work to do for each module";
  if (const CXXDestructorDecl *End = P.Class->getDestructor();
      End && End->isUserProvided() && !End->hasTrivialBody())
    return "its destructor must run only once";
  if (Ctors.hasEffects(P))
    return "its members must be made only once";
  for (const CXXBaseSpecifier &B : P.Class->bases())
    if (const CXXRecordDecl *Base = B.getType()->getAsCXXRecordDecl();
        !derivesFrom(*Base, "Pass") &&
        (!Base->field_empty() ||
         !Base->forallBases(std::mem_fn(&CXXRecordDecl::field_empty))))
      return Base->getNameAsString() + " may carry state between functions";

  if (hasHiddenMembers(S, P))
    return "code under #if may carry state between functions";
  std::vector<const FieldDecl *> Carried = findCarriedState(S, P);
  if (const FieldDecl *Field =
          Carried.empty() ? findConditionalMember(S, P) : nullptr)
    Carried = {Field};
  if (Carried.empty())
    return "";
  return Carried.front()->getNameAsString() +
         (Carried.size() > 1 ? " and others" : "") +
         " may carry state between functions";
}

Expected<PortPlan> porter::planPort(const Source &S, const LegacyPass &P) {
  Expected<Usage> Uses = readUsage(S, P);
  // What it waits for comes first: nobody can port it until that is done.
  Error Unread = Uses.takeError();
  if (Error E = checkAnalysesExist(S, P, Unread ? Usage() : *Uses)) {
    consumeError(std::move(Unread));
    return E;
  }
  if (Error E = checkShape(S, P)) {
    consumeError(std::move(Unread));
    return E;
  }
  if (Unread)
    return Unread;

  Expected<Inputs> In = findInputs(S, P, *Uses);
  if (!In)
    return In.takeError();
  Expected<Constructors> Ctors = Constructors::read(S, P);
  if (!Ctors)
    return Ctors.takeError();

  std::string WhyKept = explainKeeping(S, P, *Ctors);
  PortPlan Plan{P,
                std::move(*Uses),
                std::move(*In),
                std::move(*Ctors),
                std::move(WhyKept),
                std::nullopt};
  Plan.Guard = findSkipGuard(S, P, Plan.In, Plan.isKept());
  return Plan;
}
