// Keeps the results in an analysis manager in step with the plan.

#ifndef PASSPORT_NEWPM_RESULTTRACKER_H
#define PASSPORT_NEWPM_RESULTTRACKER_H

#include "Compat/NewPassManager.h"
#include "NewPM/SpareResults.h"

namespace passport {

template <typename UnitT> class ResultTracker {
public:
  ResultTracker(llvm::AnalysisManager<UnitT> &AM, bool KeepsSpares)
      : Spares(AM, KeepsSpares), AM(AM) {
    for (unsigned I : llvm::seq(shared::count()))
      Bits[Keys[I] = shared::keyOf(I)] = 1U << I;
  }

  /// Marks a result that goes stale only when one that it points to is dropped.
  void addStable(llvm::AnalysisKey *Key) { Bits[Key] = 0; }

  /// Marks a stable result that asks after shared ones to learn if it is valid.
  void addDependent(llvm::AnalysisKey *Key) { Bits[Key] = Dependent; }

  /// The shared results held for \p Unit.
  shared::Set getShared(UnitT &Unit) {
    return getHeld(Unit) & ~(Other | Dependent);
  }

  /// Whether it holds a result that is neither shared nor stable.
  bool hasOthers(UnitT &Unit) { return (getHeld(Unit) & Other) != 0; }

  void drop(UnitT &Unit, shared::Set Members) {
    llvm::PreservedAnalyses PA = llvm::PreservedAnalyses::all();
    shared::forEach(Members, [&](unsigned I) { PA.abandon(shared::keyOf(I)); });
    AM.invalidate(Unit, PA);
    forget();
  }

  /// Whether no result that outlasts \p Members would ask after them. One that
  /// asked after a cleared result would read past the manager's table.
  bool canClear(UnitT &Unit, shared::Set Members) {
    return !Members || !(getHeld(Unit) & ~Members & ~Spares.getGraphAnalyses());
  }

  /// Drops \p Members as the manager would, and says whether no other went too.
  bool dropAlone(UnitT &Unit, shared::Set Members) {
    unsigned Before = compat::countResults(AM);
    drop(Unit, Members);
    return compat::countResults(AM) + llvm::popcount(Members) == Before;
  }

  /// Drops \p Members, which it holds and can clear, and asks no other result.
  void clear(UnitT &Unit, shared::Set Members) {
    Held &= ~Members;
    Count -= llvm::popcount(Members);
    for (; Members; Members ^= llvm::bit_floor(Members))
      shared::clear(llvm::Log2_32(Members), Unit, AM);
  }

  /// Whether \p PA leaves all of \p Members valid.
  bool survive(shared::Set Members, const llvm::PreservedAnalyses &PA) const {
    bool All = true;
    shared::forEach(Members, [&](unsigned I) {
      auto Checker = PA.getChecker(Keys[I]);
      All &= Checker.preserved() ||
             (Spares.getGraphAnalyses() & (1U << I) &&
              Checker.template preservedSet<llvm::CFGAnalyses>());
    });
    return All;
  }

  /// Call when results may be dropped, and others computed, before next asking.
  void forget() { Count = ~0U; }

  /// Drops all that is known of \p Unit.
  void finish(UnitT &Unit) {
    AM.clear(Unit, Unit.getName());
    Spares.clear();
    forget();
  }

  SpareResults<UnitT> Spares;

private:
  static constexpr shared::Set Other = 1U << (shared::Capacity - 1);
  static constexpr shared::Set Dependent = Other >> 1;

  // This is asked round every pass, and most passes compute nothing.
  shared::Set getHeld(UnitT &Unit) {
    unsigned Now = compat::countResults(AM);
    if (std::exchange(Count, Now) != Now) {
      Held = 0;
      compat::forEachResult(AM, Unit, [&](llvm::AnalysisKey *Key) {
        Held |= Bits.lookup_or(Key, Other);
      });
    }
    return Held;
  }

  llvm::AnalysisManager<UnitT> &AM;
  llvm::DenseMap<llvm::AnalysisKey *, shared::Set> Bits;
  llvm::AnalysisKey *Keys[shared::Capacity] = {};
  shared::Set Held = 0;
  unsigned Count = ~0U;
};

} // namespace passport

#endif // PASSPORT_NEWPM_RESULTTRACKER_H
