#include "Tune/Climb.h"

using namespace llvm;
using namespace passport;

/// A smaller gain is as likely to be a loss on other input.
constexpr double LeastGain = 0.002;
/// One count may rise by this share of what the other falls.
constexpr double Trifle = 0.1;
/// How many policies are tried between the two rounds of levers.
constexpr unsigned FirstPolicies = 11;

double passport::getCost(const Counts &Of) {
  return double(Of.Instructions + Of.Accesses);
}

Climb::Climb(const Counts &Stock, const Counts &Again, unsigned Policies,
             LeverSet Barred)
    : Stock(Stock), Bar((getCost(Stock) * (1 - LeastGain)) -
                        (2 * std::abs(getCost(Stock) - getCost(Again)))),
      Policies(Policies), Leader({}, Stock), Winner({}, Stock),
      Proposed({Variant()}), Barred(Barred), Random(Stock.Instructions) {}

bool Climb::isGain(const Counts &Got) const {
  double Instructions = double(Got.Instructions) - double(Stock.Instructions),
         Accesses = double(Got.Accesses) - double(Stock.Accesses);
  // A function that did not run at all has not been made better.
  return Got.Instructions && getCost(Got) < Bar &&
         std::max(Instructions, Accesses) <=
             -Trifle * std::min(Instructions, Accesses);
}

const Counts *Climb::findCounts(Variant Tried) const {
  auto Found = Counted.find(Tried);
  return Found == Counted.end() ? nullptr : &Found->second;
}

/// Each lever, some policies, and each lever again: allocation is chaotic, so a
/// lever that lost may win under another policy. Then it changes both at
/// random.
Variant Climb::step() {
  if (std::optional<Variant> First = std::exchange(Start, std::nullopt))
    return *First;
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
  for (unsigned Attempt = 0; Attempt != 100; ++Attempt) {
    Variant Next = step();
    Next.Levers &= ~Barred;
    if (Proposed.insert(Next).second)
      return Next;
  }
  return Winner.first;
}

void Climb::learn(Variant Tried, const Counts &Got) {
  Counted[Tried] = Got;
  const Counts &Best = Leader.second;
  if (Tried.Policy == Leader.first.Policy &&
      Got.Instructions == Best.Instructions && Got.Accesses == Best.Accesses)
    Idle |= Tried.Levers ^ Leader.first.Levers;
  if (Got.Instructions && getCost(Got) < getCost(Best))
    Leader = {Tried, Got};
  if (isGain(Got) && getCost(Got) < getCost(Winner.second))
    Winner = {Tried, Got};
}
