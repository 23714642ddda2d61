// The search for one function's best variant, by its counts. Each step changes
// one thing in the best so far, so what wins is combined as it goes.

#ifndef PASSPORT_TUNE_CLIMB_H
#define PASSPORT_TUNE_CLIMB_H

#include "Run/Testbed.h"
#include <random>

namespace passport {

/// What tuning by counts makes small, in instructions.
double getCost(const Counts &Of);

class Climb {
public:
  /// \p Again is a second count of \p Stock. A gain must exceed their gap.
  /// No variant has a lever of \p Barred.
  Climb(const Counts &Stock, const Counts &Again, unsigned Policies,
        LeverSet Barred = 0);

  /// Has \p First proposed before any other.
  void startFrom(Variant First) { Start = First; }
  /// Null unless it has been counted.
  const Counts *findCounts(Variant Tried) const;
  bool hasCounted() const { return !Counted.empty(); }

  /// A variant not yet proposed, for as long as it can find one.
  Variant propose();
  void learn(Variant Tried, const Counts &Got);

  /// The least costly variant that is a gain, or else stock; and its counts.
  const std::pair<Variant, Counts> &getWinner() const { return Winner; }
  /// Whether these counts gain enough to be worth a change, and pay for it with
  /// no more than a trifle of the other count.
  bool isGain(const Counts &Got) const;

private:
  Variant step();

  Counts Stock;
  double Bar;
  unsigned Policies, Steps = 0;
  /// The leader may trade one count for the other, as the winner may not.
  std::pair<Variant, Counts> Leader, Winner;
  std::set<Variant> Proposed;
  std::optional<Variant> Start;
  std::map<Variant, Counts> Counted;
  LeverSet Barred;
  /// Those that changed no count.
  LeverSet Idle = 0;
  std::mt19937 Random;
};

} // namespace passport

#endif // PASSPORT_TUNE_CLIMB_H
