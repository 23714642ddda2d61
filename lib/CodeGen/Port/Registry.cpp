#include "Compat/LegacySchedule.h"
#include "Support/Diagnostics.h"
#include "passport/MachinePass.h"
#include "llvm/PassInfo.h"
#include "llvm/PassRegistry.h"
#include <mutex>

using namespace llvm;
using namespace passport;
using passport::detail::Declaration;

/// Enters \p D, and the analyses that it needs, in LLVM's register of passes.
/// That lets the legacy manager schedule them, and llc's flags name them.
static Error makeKnown(const Declaration &D) {
  if (!D.MakeLegacy)
    return Error::success();
  for (const Declaration *R : D.Requires)
    if (Error E = makeKnown(*R))
      return E;

  // The register locks each call, but looking and entering are two.
  static std::mutex Lock;
  std::scoped_lock Guard(Lock);
  PassRegistry &Known = *PassRegistry::getPassRegistry();
  if (Known.getPassInfo(D.LegacyID))
    return Error::success();
  if (Known.getPassInfo(D.Name))
    return createStringError(
        "two passes or analyses are named " + quote(D.Name) +
        "; rename one, or if two libraries each hold a copy of the same one, "
        "give its type default visibility");
  Known.registerPass(*new PassInfo(D.Name, D.Name, D.LegacyID, D.MakeLegacy,
                                   /*isCFGOnly=*/false, D.Compute != nullptr),
                     /*ShouldFree=*/true);
  return Error::success();
}

void Registry::add(PassEntry Entry) {
  if (Error E = makeKnown(*Entry.Declared))
    return fail(std::move(E));
  Passes.push_back(std::move(Entry));
}

void Registry::add(ProviderEntry Entry) {
  if (findProvider(*Entry.Declared))
    return fail(createStringError("two providers of " +
                                  quote(Entry.Declared->Name) +
                                  " are registered; ask for one only"));
  Providers.push_back(std::move(Entry));
}

const Registry::PassEntry *Registry::findPass(AnalysisID LegacyID) const {
  auto Found = find_if(Passes, [&](const PassEntry &P) {
    return P.Declared->LegacyID == LegacyID;
  });
  return Found == Passes.end() ? nullptr : &*Found;
}

const Registry::ProviderEntry *
Registry::findProvider(const Declaration &D) const {
  auto Found = find_if(Providers, [&](const ProviderEntry &P) {
    return P.Declared->Key == D.Key;
  });
  return Found == Providers.end() ? nullptr : &*Found;
}

ArrayRef<std::string> Registry::getTargetPasses() const {
  if (!TargetPasses)
    TargetPasses = compat::listTargetPasses(TM, /*HonourStart=*/false);
  return *TargetPasses;
}

bool Registry::hasPass(StringRef Name) const {
  return is_contained(getTargetPasses(), Name);
}
