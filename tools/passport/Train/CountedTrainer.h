// Trains a model's rules on counted execution. Each program is built and run
// once under each policy, which tells what any rules would execute.

#ifndef PASSPORT_TRAIN_COUNTEDTRAINER_H
#define PASSPORT_TRAIN_COUNTEDTRAINER_H

#include "Run/Testbed.h"
#include "Train/Rules.h"

namespace passport {

/// Executed instructions and data accesses, over stock's.
struct Executed {
  double Instructions = 1, Accesses = 1;
};

struct CountedProgram {
  std::string Name;
  bool IsProfiled = false, Validates = false;
  Counts Stock;
  /// What the functions of each flow execute under each policy, and last under
  /// the model's own choice.
  std::array<std::vector<Counts>, Flows> ByFlow;

  Executed foresee(const Rules &Under) const;
};

/// The workload runs on the input that it is not profiled on.
llvm::Expected<CountedProgram> countPolicies(const Workload &W, bool Profiled,
                                             const Model &Base,
                                             const tool::Llc &Compiler,
                                             const Checkpoint &Store);

/// Of the rules that harm none of these programs, those that save most on the
/// ones that do not validate. Only programs that match \p Profiled count.
Rules chooseRules(llvm::ArrayRef<CountedProgram> Programs, bool Profiled);

} // namespace passport

#endif // PASSPORT_TRAIN_COUNTEDTRAINER_H
