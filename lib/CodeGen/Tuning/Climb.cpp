#include "Tuning/Climb.h"
#include "Support/Assert.h"
#include "Tuning/Levers.h"
#include "llvm/ADT/Sequence.h"

using namespace llvm;
using namespace passport;

/// How many policies are tried between the two rounds of levers.
constexpr unsigned FirstPolicies = 11;

Climb::Climb(Cost Stock, unsigned Policies, LeverSet Barred, GainTest IsGain)
    : IsGain(std::move(IsGain)), Policies(Policies), Leader({}, Stock),
      Winner({}, Stock), Proposed({Variant()}), Barred(Barred),
      Random(uint64_t(Stock.Code)) {}

/// Each lever, some policies, and each lever again: allocation is chaotic, so a
/// lever that lost may win under another policy. Then it changes both at
/// random.
Variant Climb::step() {
  for (Variant Start : Starts)
    if (!Proposed.count(Start))
      return Start;
  // Another function may have spoilt that round.
  if (!Starts.empty() && !std::exchange(HasStarted, true))
    for (unsigned I : reverse(seq(getLevers().size())))
      if (LeverSet Bit = Starts.back().Levers & (1U << I))
        Openings.push_back({0, Bit});
  Variant Next = Leader.first;
  if (!Openings.empty()) {
    Variant Move = Openings.pop_back_val();
    return {Move.Policy ? Move.Policy : Next.Policy,
            Next.Levers ^ (Move.Levers & ~Unsuited)};
  }
  SmallVector<LeverSet, 32> Free;
  for (unsigned I : seq(getLevers().size()))
    if (!((Barred | Unsuited) & (1U << I)))
      Free.push_back(1U << I);
  unsigned Levers = Free.size();
  unsigned Some = std::min(Policies - 1, FirstPolicies), At = Steps++;
  if (Free.empty())
    return {std::min(At + 1, Policies - 1), 0};
  if (At < Levers) {
    Next.Levers ^= Free[At];
  } else if (At < Levers + Some) {
    Next.Policy = At - Levers + 1;
  } else if (At < (2 * Levers) + Some) {
    Next.Levers ^= Free[At - Levers - Some] & ~Idle;
  } else {
    Next.Policy = Random() % Policies;
    Next.Levers ^= Free[Random() % Levers] & ~Idle;
  }
  return Next;
}

std::optional<Variant> Climb::propose() {
  for (unsigned Attempt = 0; Attempt != 100; ++Attempt) {
    Variant Next = step();
    Next.Levers &= ~Barred;
    if (Proposed.insert(Next).second)
      return Next;
  }
  return std::nullopt;
}

void Climb::learn(Variant Tried, Cost Got) {
  PASSPORT_ASSERT(!(Tried.Levers & Barred) && "a barred lever is never pulled");
  Measured[Tried] = Got;
  Cost Best = Leader.second;
  if (Tried.Policy == Leader.first.Policy && Got.Code == Best.Code &&
      Got.Data == Best.Data)
    Idle |= Tried.Levers ^ Leader.first.Levers;
  // A function that did not run, or has no size, has not been made better.
  if (Got.Code == 0)
    return;
  bool IsFirstStart =
      is_contained(Starts, Tried) && !std::exchange(HasStarted, true);
  if (IsFirstStart || Got.sum() < Best.sum())
    Leader = {Tried, Got};
  if (Got.sum() < Winner.second.sum() * (1 - Rounding) &&
      (!IsGain || IsGain(Got)))
    Winner = {Tried, Got};
}

Error passport::climb(Climbs &All, Judge By, function_ref<bool()> GoesOn) {
  while (!GoesOn || GoesOn()) {
    Assignment Round;
    for (auto &[Name, Own] : All)
      if (std::optional<Variant> Next = Own.propose())
        Round[Name] = *Next;
    if (Round.empty())
      break;
    Expected<Measurement> Got = By(Round);
    if (!Got)
      return Got.takeError();
    if (Got->Fault.empty())
      for (const auto &[Name, Tried] : Round)
        All.at(Name).learn(Tried, Got->get(Name));
  }
  return Error::success();
}

Assignment passport::getWinners(const Climbs &All) {
  Assignment Winners;
  for (const auto &[Name, Own] : All)
    if (!Own.getWinner().first.isStock())
      Winners[Name] = Own.getWinner().first;
  return Winners;
}
