#include "Check/Fingerprint.h"
#include "Check/Inspector.h"
#include "Compat/LegacySchedule.h"
#include "Compat/Probe.h"
#include "Port/DeclaredPass.h"
#include "Support/JSON.h"
#include "Support/OutputFile.h"
#include "passport/MachinePass.h"
#include "llvm/CodeGen/MachineModuleInfo.h"
#include <map>

using namespace llvm;
using namespace passport;

bool passport::isChosen(ArrayRef<std::string> Chosen, StringRef Name,
                        const Registry &R) {
  return is_contained(Chosen, Name) || is_contained(Chosen, "all") ||
         (is_contained(Chosen, "added") &&
          any_of(R.passes(), [&](const Registry::PassEntry &P) {
            return P.Declared->Name == Name && !isPassportsOwn(Name);
          }));
}

namespace {
class ActivityCounter final : public Inspector {
public:
  ActivityCounter(const InspectOptions &Opts, const Registry &R)
      : Opts(Opts), R(R) {}

  Error begin(Module &, PMTopLevelManager &Top) override;
  Error finish(Module &) override;

private:
  /// A function counts once, however many instances the pass has.
  struct Activity {
    DenseSet<const Function *> Ran, Changed;
    bool ChangedGlobals = false;
  };

  uint64_t getFingerprint(const Function &F) const {
    const MachineFunction *MF = MMI->getMachineFunction(F);
    return fingerprint(F) + (MF ? fingerprint(*MF) : 0);
  }

  const InspectOptions &Opts;
  const Registry &R;
  MachineModuleInfo *MMI = nullptr;
  std::map<std::string, Activity> Passes;
  DenseMap<const Function *, uint64_t> Before;
  uint64_t GlobalsBefore = 0;
  bool HasCode = false;
};
} // namespace

Error ActivityCounter::begin(Module &M, PMTopLevelManager &Top) {
  HasCode = !all_of(M, std::mem_fn(&Function::isDeclarationForLinker));
  if (MMI)
    return Error::success();
  MMI = &compat::findImmutable<MachineModuleInfoWrapperPass>(Top)->getMMI();
  // A pass that is in no pipeline is reported too, as having run nowhere.
  for (const Registry::PassEntry &Entry : R.passes())
    if (isChosen(Opts.ActivityPasses, Entry.Declared->Name, R))
      Passes.try_emplace(Entry.Declared->Name.str());

  for (Pass *P : compat::listScheduled(Top)) {
    std::string Name = compat::nameOf(*P);
    // A loop pass is seen only with the others of its manager.
    if (PMDataManager *Loops = P->getAsPMDataManager())
      for (Pass *Inner : compat::passesOf(*Loops))
        if (is_contained(Opts.ActivityPasses, compat::nameOf(*Inner)))
          Name = compat::nameOf(*Inner);
    if (!canProbe(*P) || !isChosen(Opts.ActivityPasses, Name, R))
      continue;
    Activity &Of = Passes[Name];
    addProbe(
        *P, /*After=*/false,
        [this](Function &F) { Before[&F] = getFingerprint(F); },
        [this](Module &M) { GlobalsBefore = fingerprintGlobals(M); });
    addProbe(
        *P, /*After=*/true,
        [this, &Of](Function &F) {
          Of.Ran.insert(&F);
          if (Before.lookup(&F) != getFingerprint(F))
            Of.Changed.insert(&F);
        },
        [this, &Of](Module &M) {
          Of.ChangedGlobals |= GlobalsBefore != fingerprintGlobals(M);
        });
  }
  return Error::success();
}

Error ActivityCounter::finish(Module &) {
  json::Object Counts;
  for (const auto &[Name, Of] : Passes)
    Counts[toJSONText(Name)] =
        json::Object{{"ran", Of.Ran.size()},
                     {"changed", Of.Changed.size()},
                     {"changed_globals", Of.ChangedGlobals},
                     {"added", isChosen({"added"}, Name, R)}};
  return appendRecord(
      Opts.ActivityFile,
      json::Object{{"passes", std::move(Counts)}, {"has_code", HasCode}});
}

std::unique_ptr<Inspector>
passport::createActivityCounter(const InspectOptions &Opts, const Registry &R) {
  return std::make_unique<ActivityCounter>(Opts, R);
}
