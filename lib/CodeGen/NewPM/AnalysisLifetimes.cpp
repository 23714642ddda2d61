// The legacy manager ends an analysis in two steps: it hides the result from
// later passes, and at another time frees it. This walks a group once, and
// keeps both sets, since a visible result may still point into a hidden one.

#include "NewPM/AnalysisLifetimes.h"
#include "Compat/LegacySchedule.h"

using namespace llvm;
using namespace passport;

using Side = Placement::Side;

void AnalysisLifetimes::settleLegacy() const {
  if (StaysVisible || !Hides.empty()) {
    auto &Visible = *compat::managerOf(*Legacy).getAvailableAnalysis();
    if (StaysVisible)
      Visible[Legacy->getPassID()] = Legacy;
    for (Pass *P : Hides)
      if (auto Found = Visible.find(P->getPassID());
          Found != Visible.end() && Found->second == P)
        Visible.erase(Found);
  }
  for (Pass *P : Releases)
    P->releaseMemory();
}

std::vector<AnalysisLifetimes>
passport::planLifetimes(const Schedule &S, ArrayRef<Placement> Placed,
                        unsigned Group) {
  auto Runs = [&](unsigned I) { return Placed[I].On != Side::Skipped; };
  auto BitOf = [&](unsigned I) -> shared::Set {
    const std::optional<unsigned> &Shared = S.Steps[I].Shared;
    return Shared ? 1U << *Shared : 0;
  };

  std::vector<AnalysisLifetimes> All;
  All.reserve(S.Steps[Group].End - Group);
  shared::Set Visible = 0, Alive = 0;
  // For each shared analysis, the step that computed the result now held.
  unsigned Holder[shared::Capacity] = {};
  for (unsigned I : seq(Group + 1, S.Steps[Group].End)) {
    const Step &Planned = S.Steps[I];
    if (Runs(I)) {
      AnalysisLifetimes &Lifetimes = All.emplace_back();
      Lifetimes.Index = I;
      Lifetimes.Planned = &Planned;
      Lifetimes.Legacy = S.Passes[I];
      Lifetimes.Sees = Visible;
      Lifetimes.StaysVisible =
          !Planned.Shared && !is_contained(Planned.Hides, I);
      shared::forEach(Visible, [&](unsigned Shared) {
        Lifetimes.Loans.push_back({Shared, S.Passes[Holder[Shared]]});
      });
      shared::forEach(BitOf(I), [&](unsigned Shared) { Holder[Shared] = I; });
      Visible |= BitOf(I);
      Alive |= BitOf(I);
    }
    if (All.empty())
      continue;

    // What a skipped step would have ended, the step before it ends.
    AnalysisLifetimes &Lifetimes = All.back();
    auto HeldBit = [&](unsigned J) {
      return BitOf(J) && Holder[countr_zero(BitOf(J))] == J ? BitOf(J) : 0;
    };
    for (unsigned J : Planned.Hides) {
      Visible &= ~HeldBit(J);
      if (J != I && Runs(J) && !S.Steps[J].Shared)
        Lifetimes.Hides.push_back(S.Passes[J]);
    }
    for (unsigned J : Planned.Frees) {
      Alive &= ~HeldBit(J);
      if (Placed[J].On == Side::Adapted)
        Lifetimes.Releases.push_back(S.Passes[J]);
    }
    Lifetimes.KeepsHidden = Alive & ~Visible & ~shared::IR;
    Lifetimes.Keeps = Visible | Lifetimes.KeepsHidden;
  }
  return All;
}
