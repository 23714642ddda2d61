// The one search for each function's best variant. A climb keeps its function's
// best so far, and proposes that with one thing changed, so what wins is
// combined as it goes. It knows nothing of how a variant is measured: a judge
// does that, by the score, by bytes or by counts from a run.
//
// A judge measures each function apart, so one compilation tries a variant of
// every function at once.

#ifndef PASSPORT_TUNING_CLIMB_H
#define PASSPORT_TUNING_CLIMB_H

#include "passport/Tuning.h"
#include <functional>
#include <random>

namespace passport {

/// One way to compile a function. Policy 0 is LLVM's heuristic.
struct Variant {
  unsigned Policy = 0;
  LeverSet Levers = 0;

  auto tie() const { return std::pair(Policy, Levers); }
  bool operator<(const Variant &Other) const { return tie() < Other.tie(); }
  bool operator==(const Variant &Other) const { return tie() == Other.tie(); }
  bool isStock() const { return !Policy && !Levers; }
};

/// By function. Any other is left to stock.
using Assignment = std::map<std::string, Variant>;

/// A climb makes the sum small.
struct Cost {
  /// Instructions: as counted, as guessed, or in bytes.
  double Code = 0;
  /// Loads and stores: as counted, or as the score weighs them.
  double Data = 0;

  double sum() const { return Code + Data; }
  Cost &operator+=(const Cost &Other) {
    Code += Other.Code;
    Data += Other.Data;
    return *this;
  }
};

/// Frequencies are rounded, so the same code may seem better by this share.
constexpr double Rounding = 1e-6;

struct Measurement {
  /// How the code failed to build, or was wrong. There are then no costs.
  std::string Fault;
  Cost Total;
  /// A function may have none, as where it did not run.
  std::map<std::string, Cost> Functions;

  Cost get(const std::string &Name) const {
    auto Found = Functions.find(Name);
    return Found == Functions.end() ? Cost() : Found->second;
  }
};

using Judge =
    llvm::function_ref<llvm::Expected<Measurement>(const Assignment &)>;

class Climb {
public:
  /// Whether a cost that is below stock's can be trusted to be a gain.
  using GainTest = std::function<bool(Cost)>;

  /// No variant has a lever of \p Barred. With none left, it proposes each
  /// policy in turn.
  Climb(Cost Stock, unsigned Policies, LeverSet Barred,
        GainTest IsGain = nullptr);

  /// Has each of \p Moves made next, on the best variant so far: its levers are
  /// toggled, and its policy is taken unless that is 0.
  void openWith(llvm::ArrayRef<Variant> Moves) {
    Openings.assign(Moves.rbegin(), Moves.rend());
  }
  /// Has \p Start tried before any move. The climb goes on from the best such
  /// variant, even if stock costs less.
  void startAt(Variant Start) {
    Start.Levers &= ~Barred;
    Starts.push_back(Start);
  }
  /// No move toggles these, though a start may have them.
  void passOver(LeverSet Levers) { Unsuited = Levers; }
  /// A variant not yet proposed, for as long as it can find one.
  std::optional<Variant> propose();
  void learn(Variant Tried, Cost Got);

  const std::map<Variant, Cost> &getMeasured() const { return Measured; }
  /// The least costly variant that is a gain, or else stock. The first wins a
  /// tie.
  const std::pair<Variant, Cost> &getWinner() const { return Winner; }

private:
  Variant step();

  GainTest IsGain;
  unsigned Policies, Steps = 0;
  /// The leader need not be a gain: it may trade one figure for the other.
  std::pair<Variant, Cost> Leader, Winner;
  std::set<Variant> Proposed;
  llvm::SmallVector<Variant, 0> Starts;
  bool HasStarted = false;
  /// The next is last.
  llvm::SmallVector<Variant, 0> Openings;
  std::map<Variant, Cost> Measured;
  LeverSet Barred, Unsuited = 0;
  /// Those that changed no cost.
  LeverSet Idle = 0;
  std::mt19937 Random;
};

using Climbs = std::map<std::string, Climb>;

/// Has \p By measure what \p All propose, until they have no more or \p GoesOn,
/// which is asked before each round, says no.
llvm::Error climb(Climbs &All, Judge By,
                  llvm::function_ref<bool()> GoesOn = nullptr);

/// Those that are not stock.
Assignment getWinners(const Climbs &All);

} // namespace passport

#endif // PASSPORT_TUNING_CLIMB_H
