// Each step is placed alone first, by its twin's entry. Passes that share state
// which only one manager can hold are then moved to the legacy side together,
// and last, an analysis that no adapted pass can see is skipped. A pass only
// ever moves from native to adapted, and adapting is always right.

#include "NewPM/Placement.h"
#include "Compat/HostOptions.h"
#include "Compat/Release.h"
#include "NewPM/TwinTable.h"
#include "Support/Assert.h"
#include "Support/Diagnostics.h"
#include "llvm/IR/Function.h"
#include "llvm/Pass.h"
#include "llvm/PassInfo.h"

using namespace llvm;
using namespace passport;

using Side = Placement::Side;

constexpr StringLiteral Every = "all";

FunctionTraits FunctionTraits::with(const Function &F) const {
  return {F.hasOptNone(), F.hasGC(), IsBisected, HasBlockProfile, WantsHotness};
}

static Error checkForced(StringRef Name, bool Native, const Plan &Steps) {
  if (Name == Every)
    return Error::success();
  std::string Head = (Twine(Native ? "-passport-native" : "-passport-legacy") +
                      ": " + quote(Name) + " ")
                         .str();
  if (const Twin *T = findTwin(Name)) {
    if (Native && T->has(Twin::CannotBeMade))
      return createStringError(Head + "cannot run natively: " + T->HeldBack);
    if (!Native && T->has(Twin::CannotBeAdapted))
      return createStringError(Head + "can only run natively");
    return Error::success();
  }

  auto Planned = find_if(Steps, [&](const Step &S) { return S.Name == Name; });
  const PassInfo *Info = Pass::lookupPassInfo(Name);
  if (Planned == Steps.end() && !Info) {
    std::vector<std::string> Known;
    for (const Step &S : Steps)
      Known.push_back(S.Name);
    for (const Twin &T : getTwins())
      Known.emplace_back(T.Name);
    return createStringError(Head + "is not the legacy name of a pass" +
                             suggest(Name, Known));
  }
  if (Planned != Steps.end() ? Planned->IsAnalysis : Info->isAnalysis())
    return createStringError(Head + "is an analysis, and follows its users");
  if (Native && (Planned == Steps.end() || !Planned->HasOwnTwin))
    return createStringError(Head + "has no native twin");
  return Error::success();
}

Error passport::checkForcedPasses(const Plan &Steps,
                                  const PipelineOptions &Opts) {
  for (const std::string &Name : Opts.Native) {
    if (is_contained(Opts.Legacy, Name))
      return createStringError(
          quote(Name) + " is in both -passport-native and -passport-legacy");
    if (Error E = checkForced(Name, /*Native=*/true, Steps))
      return E;
  }
  for (const std::string &Name : Opts.Legacy)
    if (Error E = checkForced(Name, /*Native=*/false, Steps))
      return E;
  return Error::success();
}

namespace {

class Placer {
public:
  Placer(const Plan &Steps, const PipelineOptions &Opts, FunctionTraits Traits)
      : Steps(Steps), Opts(Opts), Traits(Traits), Placed(Steps.size()),
        Twins(Steps.size()), Forced(Steps.size()), Touchers(Steps.size()) {}

  std::vector<Placement> run() &&;

private:
  bool isAnalysis(unsigned I) const { return Steps[I].IsAnalysis; }
  bool isOn(unsigned I, Side S) const { return Placed[I].On == S; }

  Placement placeAlone(unsigned I);
  void adapt(unsigned I, const Twine &Reason);
  void keepWithPrivateState(unsigned I);
  void keepWithDecisions(unsigned I);
  bool isUnneeded(unsigned I) const;

  const Plan &Steps;
  const PipelineOptions &Opts;
  FunctionTraits Traits;
  std::vector<Placement> Placed;
  std::vector<const Twin *> Twins;
  std::vector<bool> Forced;
  /// For each step, the later ones that see or use it.
  std::vector<SmallVector<unsigned, 4>> Touchers;
};

} // namespace

Placement Placer::placeAlone(unsigned I) {
  const Step &S = Steps[I];
  const Twin *T = Twins[I];
  if (S.isGroup() || S.Shared || (T && T->has(Twin::CannotBeAdapted)))
    return {Side::Native, ""};
  if (S.IsAnalysis)
    return {Side::Adapted, "adapted passes use it"};
  if (StringRef(S.Name).starts_with("loop("))
    return {Side::Adapted, LoopPassReason.str()};
  if (StringRef(S.Name).starts_with("region("))
    return {Side::Adapted, RegionPassReason.str()};
  if (!T && !S.HasOwnTwin)
    return {Side::Adapted, "it has no twin"};

  bool Native = is_contained(Opts.Native, S.Name);
  bool Legacy = is_contained(Opts.Legacy, S.Name);
  // "all" overrides the table, but not the rules that keep passes together.
  Forced[I] = Native || Legacy;
  if (!Forced[I]) {
    Native =
        is_contained(Opts.Native, Every) && !(T && T->has(Twin::CannotBeMade));
    Legacy = is_contained(Opts.Legacy, Every);
  }
  if (Legacy)
    return {Side::Adapted, "-passport-legacy asks for it"};
  if (!T)
    return {Side::Native, ""};
  // A pass that was edited may have come to ask.
  if (!T->has(Twin::Unconditional) || !compat::HasCheckedPasses) {
    if (Traits.IsBisected)
      return {Side::Adapted, "only the legacy pass counts for bisection"};
    if (Traits.OptNone &&
        !(T->has(Twin::KnowsOptNone) && compat::HasCheckedPasses))
      return {Side::Adapted, "only the legacy pass knows what optnone skips"};
  }
  if (Traits.HasCollector && T->has(Twin::LosesRoots))
    return {Side::Adapted, "its twin loses garbage collection roots"};
  if (!Native && !T->HeldBack.empty())
    return {Side::Adapted, T->HeldBack.str()};
  if (!Native && Traits.HasBlockProfile && T->has(Twin::MissesBlockProfile))
    return {Side::Adapted, "its twin does not see the block profile"};
  if (!Native && !T->Ignores.empty() && compat::findGivenOption(T->Ignores))
    return {Side::Adapted, ("its twin ignores -" + T->Ignores).str()};
  return {Side::Native, ""};
}

void Placer::adapt(unsigned I, const Twine &Reason) {
  if (isOn(I, Side::Native) && !Forced[I])
    Placed[I] = {Side::Adapted, Reason.str()};
}

/// Whether a second copy of the result would be as good as the first, however
/// the code changed in between.
static bool isStateless(const Step &S) {
  return S.HasOwnTwin ||
         is_contained({"aa", "basic-aa", "opt-remark-emitter",
                       "lazy-machine-block-freq", "machine-opt-remark-emitter"},
                      S.Name);
}

// An analysis that is not shared has a copy on each side, and one would miss
// the other's updates. So a twin may use it only if it is the only pass to.
void Placer::keepWithPrivateState(unsigned I) {
  const Step &S = Steps[I];
  // Passes keep to LCSSA form only while they can see the pass that made it.
  if (S.Shared || isStateless(S) || !(isAnalysis(I) || S.Name == "lcssa"))
    return;
  SmallVector<unsigned, 8> Members;
  bool MayChange = false;
  for (unsigned J : Touchers[I]) {
    bool Changes = Steps[J].Is == S.Is && !Steps[J].PreservesAll;
    if (isAnalysis(J) || !(Changes || is_contained(Steps[J].Uses, I)))
      continue;
    Members.push_back(J);
    MayChange |= Changes;
  }
  if (MayChange && Members.size() > size_t(isAnalysis(I)))
    for (unsigned J : Members)
      adapt(J, "it shares " + quote(S.Name) + " with other passes");
}

void Placer::keepWithDecisions(unsigned I) {
  if (!Twins[I] || !Twins[I]->has(Twin::LeavesDecisions))
    return;
  SmallVector<unsigned, 4> Members = {I};
  copy_if(Touchers[I], std::back_inserter(Members),
          [&](unsigned J) { return is_contained(Steps[J].Uses, I); });
  auto *Adapted =
      find_if(Members, [&](unsigned J) { return isOn(J, Side::Adapted); });
  if (Adapted != Members.end())
    for (unsigned J : Members)
      adapt(J, "it goes with " + quote(Steps[*Adapted].Name) +
                   ", which is adapted");
}

bool Placer::isUnneeded(unsigned I) const {
  // It also takes the threshold for hot remarks from the profile.
  if (Traits.WantsHotness && Steps[I].Name == "opt-remark-emitter")
    return false;
  return !Steps[I].Shared && !Touchers[I].empty() &&
         none_of(Touchers[I],
                 [&](unsigned J) { return isOn(J, Side::Adapted); });
}

std::vector<Placement> Placer::run() && {
  auto Indices = seq<unsigned>(Steps.size());
  for (unsigned I : Indices) {
    Twins[I] = Steps[I].HasOwnTwin ? nullptr : findTwin(Steps[I].Name);
    Placed[I] = placeAlone(I);
    for (unsigned J : concat<const unsigned>(Steps[I].Sees, Steps[I].Uses))
      if (Touchers[J].empty() || Touchers[J].back() != I)
        Touchers[J].push_back(I);
  }
  for (unsigned I : Indices)
    keepWithPrivateState(I);
  for (unsigned I : Indices)
    keepWithDecisions(I);
  for (unsigned I : reverse(Indices))
    if (isAnalysis(I) && isUnneeded(I))
      Placed[I] = {Side::Skipped, "native passes compute their own"};
  for (unsigned I : Indices)
    PASSPORT_ASSERT(!isOn(I, Side::Adapted) ||
                    none_of(Steps[I].Uses, [&](unsigned J) {
                      return isOn(J, Side::Skipped);
                    }));
  return std::move(Placed);
}

std::vector<Placement> passport::place(const Plan &Steps,
                                       const PipelineOptions &Opts,
                                       FunctionTraits Traits) {
  return Placer(Steps, Opts, Traits).run();
}
