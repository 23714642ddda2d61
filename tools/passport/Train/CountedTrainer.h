// A few dozen hot functions are too few to fit a network to. So counted
// execution only decides, for each of six sorts of function, which policy it
// gets; and these rules override the choice that the score taught a model.
//
// Trains a model's rules on counted execution. Each program is built and run
// once under each policy, which tells what any rules would execute.

#ifndef PASSPORT_TRAIN_COUNTEDTRAINER_H
#define PASSPORT_TRAIN_COUNTEDTRAINER_H

#include "Judge/CountJudge.h"
#include "passport/Model.h"
#include <array>

namespace passport {

/// A crowded function has, somewhere, more integers live than registers.
enum class Flow { NoLoop, Loop, CrowdedLoop };
constexpr unsigned Flows = 3;

llvm::StringRef describe(Flow Of);

/// By all of a function's features. One that asks to be small has none.
std::optional<Flow> findFlow(llvm::ArrayRef<double> Features);

/// A policy for each flow, or none where the model's own choice stands.
using Rules = std::array<std::optional<unsigned>, Flows>;

/// Fails unless rules can be added to \p Base, for this architecture.
llvm::Error checkTakesRules(const Model &Base, const llvm::Triple &Counted);

/// The rules are for the architecture of \p Counted. On any other, a loop with
/// no profile is left to the heuristic; and everywhere, so is a function that
/// asks to be small.
Model addRules(Model Base, const llvm::Triple &Counted, const Rules &Guessed,
               const Rules &Profiled);

struct CountedProgram {
  std::string Name;
  bool IsProfiled = false, Validates = false;
  Cost Stock;
  /// What the functions of each flow execute under each policy, and last under
  /// the model's own choice.
  std::array<std::vector<Cost>, Flows> ByFlow;

  /// What it would execute, over stock.
  Cost foresee(const Rules &Under) const;
};

/// The workload runs on the input that it is not profiled on.
llvm::Expected<CountedProgram> countPolicies(const Workload &W, bool Profiled,
                                             const Model &Base,
                                             const CompileJob &Llc,
                                             const Checkpoint &Store);

/// Of the rules that harm none of these programs, those that save most on the
/// ones that do not validate. Only programs that match \p Profiled count.
Rules chooseRules(llvm::ArrayRef<CountedProgram> Programs, bool Profiled);

} // namespace passport

#endif // PASSPORT_TRAIN_COUNTEDTRAINER_H
