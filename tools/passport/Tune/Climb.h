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
  Climb(const Counts &Stock, const Counts &Again, unsigned Policies);

  /// A variant not yet proposed, for as long as it can find one.
  Variant propose();
  void learn(Variant Tried, const Counts &Got);

  /// The least costly variant that has neither more instructions nor more data
  /// accesses than stock, and its counts.
  const std::pair<Variant, Counts> &getWinner() const { return Winner; }
  /// Whether these counts are such, and gain enough to be worth a change.
  bool isGain(const Counts &Got) const;

private:
  Variant step();

  Counts Stock;
  double Bar;
  unsigned Policies, Steps = 0;
  /// The leader may trade one count for the other, as the winner may not.
  std::pair<Variant, Counts> Leader, Winner;
  std::set<Variant> Proposed;
  /// Those that changed no count.
  LeverSet Idle = 0;
  std::mt19937 Random;
};

} // namespace passport

#endif // PASSPORT_TUNE_CLIMB_H
