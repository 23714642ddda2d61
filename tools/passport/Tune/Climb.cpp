#include "Tune/Climb.h"

using namespace llvm;
using namespace passport;

/// A smaller gain is as likely to be a loss on other input.
constexpr double LeastGain = 0.002;
/// How many policies are tried between the two rounds of levers.
constexpr unsigned FirstPolicies = 11;

double passport::getCost(const Counts &Of) {
  return double(Of.Instructions + Of.Accesses);
}

Climb::Climb(const Counts &Stock, const Counts &Again, unsigned Policies)
    : Stock(Stock), Bar((getCost(Stock) * (1 - LeastGain)) -
                        (2 * std::abs(getCost(Stock) - getCost(Again)))),
      Policies(Policies), Leader({}, Stock), Winner({}, Stock),
      Proposed({Variant()}), Random(Stock.Instructions) {}

bool Climb::isGain(const Counts &Got) const {
  // A function that did not run at all has not been made better.
  return Got.Instructions && getCost(Got) < Bar &&
         Got.Instructions <= Stock.Instructions &&
         Got.Accesses <= Stock.Accesses;
}

/// Each lever, some policies, and each lever again: allocation is chaotic, so a
/// lever that lost may win under another policy. Then it changes both at
/// random.
Variant Climb::step() {
  unsigned Levers = getLevers().size();
  unsigned Some = std::min(Policies - 1, FirstPolicies), At = Steps++;
  Variant Next = Leader.first;
  if (At < Levers) {
    Next.Levers ^= 1U << At;
  } else if (At < Levers + Some) {
    Next.Policy = At - Levers + 1;
  } else if (At < (2 * Levers) + Some) {
    Next.Levers ^= (1U << (At - Levers - Some)) & ~Idle;
  } else {
    Next.Policy = Random() % Policies;
    Next.Levers ^= (1U << (Random() % Levers)) & ~Idle;
  }
  return Next;
}

Variant Climb::propose() {
  for (unsigned Attempt = 0; Attempt != 100; ++Attempt)
    if (Variant Next = step(); Proposed.insert(Next).second)
      return Next;
  return Winner.first;
}

void Climb::learn(Variant Tried, const Counts &Got) {
  const Counts &Best = Leader.second;
  if (Tried.Policy == Leader.first.Policy &&
      Got.Instructions == Best.Instructions && Got.Accesses == Best.Accesses)
    Idle |= Tried.Levers ^ Leader.first.Levers;
  if (Got.Instructions && getCost(Got) < getCost(Best))
    Leader = {Tried, Got};
  if (isGain(Got) && getCost(Got) < getCost(Winner.second))
    Winner = {Tried, Got};
}
