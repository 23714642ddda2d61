#include "NewPM/AnalysisLifetimes.h"
#include "Compat/LegacySchedule.h"

using namespace llvm;
using namespace passport;

using Side = Placement::Side;

void Bookkeeping::settleLegacy() const {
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

std::vector<Bookkeeping> passport::planBookkeeping(const Schedule &S,
                                                   ArrayRef<Placement> Placed,
                                                   unsigned Group) {
  auto Runs = [&](unsigned I) { return Placed[I].On != Side::Skipped; };
  auto BitOf = [&](unsigned I) -> shared::Set {
    const std::optional<unsigned> &Shared = S.Steps[I].Shared;
    return Shared ? 1U << *Shared : 0;
  };

  std::vector<Bookkeeping> All;
  All.reserve(S.Steps[Group].End - Group);
  shared::Set Visible = 0, Alive = 0;
  // For each shared analysis, the step that computed the result now held.
  unsigned Holder[shared::Capacity] = {};
  for (unsigned I : seq(Group + 1, S.Steps[Group].End)) {
    const Step &Planned = S.Steps[I];
    if (Runs(I)) {
      Bookkeeping &Books = All.emplace_back();
      Books.Index = I;
      Books.Planned = &Planned;
      Books.Legacy = S.Passes[I];
      Books.Sees = Visible;
      Books.StaysVisible = !Planned.Shared && !is_contained(Planned.Hides, I);
      shared::forEach(Visible, [&](unsigned Shared) {
        Books.Loans.push_back({Shared, S.Passes[Holder[Shared]]});
      });
      shared::forEach(BitOf(I), [&](unsigned Shared) { Holder[Shared] = I; });
      Visible |= BitOf(I);
      Alive |= BitOf(I);
    }
    if (All.empty())
      continue;

    // What a skipped step would have ended, the step before it ends.
    Bookkeeping &Books = All.back();
    auto HeldBit = [&](unsigned J) {
      return BitOf(J) && Holder[countr_zero(BitOf(J))] == J ? BitOf(J) : 0;
    };
    for (unsigned J : Planned.Hides) {
      Visible &= ~HeldBit(J);
      if (J != I && Runs(J) && !S.Steps[J].Shared)
        Books.Hides.push_back(S.Passes[J]);
    }
    for (unsigned J : Planned.Frees) {
      Alive &= ~HeldBit(J);
      if (Placed[J].On == Side::Adapted)
        Books.Releases.push_back(S.Passes[J]);
    }
    Books.KeepsHidden = Alive & ~Visible & ~shared::IR;
    Books.Keeps = Visible | Books.KeepsHidden;
  }
  return All;
}
