// Decides, as a function goes through its steps, which of them to leave out.
//
// A pass is left out if its test holds. An analysis is left out if the tests
// hold of all the passes that run while it lasts. Those can be asked ahead, as
// an idle pass leaves the function as it was for the next.

#ifndef PASSPORT_NEWPM_IDLENESS_H
#define PASSPORT_NEWPM_IDLENESS_H

#include "NewPM/Placement.h"
#include "NewPM/Savings.h"
#include "NewPM/SharedAnalyses.h"

namespace passport {

/// What must hold for one step to be left out.
struct IdleConditions {
  /// All of these, if there are any.
  llvm::SmallVector<IdleTest, 1> Tests;
  llvm::StringRef Reason = "it was taken to be idle";
  /// Or this, for reaching definitions: their first user then gets blank ones,
  /// and any other computes them.
  IdleTest BlankWillDo = nullptr;
  /// Whether it is that first user.
  bool TakesBlank = false;
  /// Whether running it leaves the answers to all tests as they were.
  bool IsPure = false;
};

/// An entry for each step of the plan, of which only those in the group at
/// \p Group have conditions.
std::vector<IdleConditions> planIdleness(const Plan &Steps,
                                         llvm::ArrayRef<Placement> Placed,
                                         unsigned Group,
                                         const SavingOptions &Opts);

/// What is known of the function in hand.
class Idleness {
public:
  bool holds(const IdleConditions &Step, const IdleSubject &Subject) {
    auto Ask = [&](IdleTest Test) {
      for (auto [Asked, Answer] : Answers)
        if (Asked == Test)
          return Answer;
      return Answers.emplace_back(Test, Test(Subject)).second;
    };
    return !Step.Tests.empty() && (all_of(Step.Tests, Ask) ||
                                   (Step.BlankWillDo && Ask(Step.BlankWillDo)));
  }

  /// Call after each step that may have changed the function.
  void forget() { Answers.clear(); }

  /// The shared analyses that the plan would hold, but that were left out.
  shared::Set Omitted = 0;
  bool IsVerified = false;

private:
  llvm::SmallVector<std::pair<IdleTest, bool>, 4> Answers;
};

} // namespace passport

#endif // PASSPORT_NEWPM_IDLENESS_H
