// The plan is the host's legacy schedule as plain data: each pass and analysis
// in order, with what it uses and when it is freed. That schedule is the only
// complete statement of a target's pipeline, with the host's streams, libraries
// and options already right.

#ifndef PASSPORT_NEWPM_PLAN_H
#define PASSPORT_NEWPM_PLAN_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/Error.h"
#include <optional>
#include <string>
#include <vector>

namespace llvm {
class Pass;
} // namespace llvm

namespace passport {

class Registry;

struct Step {
  enum class Kind {
    ModulePass,
    /// Runs the steps nested in it on each call-graph SCC, callees first.
    EachSCC,
    SCCPass,
    /// Runs the steps nested in it on each function.
    EachFunction,
    /// This includes a whole manager of loop or region passes.
    FunctionPass,
    MachinePass,
  };

  std::string Name;
  Kind Is = Kind::FunctionPass;
  /// The index after this step and those nested in it.
  unsigned End = 0;

  bool IsAnalysis = false;
  bool PreservesAll = false;
  /// It came through a Registry.
  bool IsAdded = false;
  /// It came through a Registry, and brought its new-PM face along.
  bool HasOwnTwin = false;
  /// That face was written by hand, and not made from a declaration.
  bool HasHandMadeTwin = false;
  /// For an analysis that both managers share, its index in SharedAnalyses.h.
  std::optional<unsigned> Shared;

  // Within an EachFunction, as indices of earlier steps:
  /// Those whose results it can ask for.
  llvm::SmallVector<unsigned, 4> Sees;
  /// Those that it needs, directly or through another.
  llvm::SmallVector<unsigned, 4> Uses;
  /// Those that no later step can ask for, this one perhaps included.
  llvm::SmallVector<unsigned, 2> Hides;
  /// Those that no later step uses, this one perhaps included.
  llvm::SmallVector<unsigned, 2> Frees;

  /// Its name in the new manager, as an adapted pass or a shared analysis.
  std::string getAdaptedName() const { return "legacy<" + Name + ">"; }
  std::string getRequiredName() const { return "require<" + Name + ">"; }

  bool isGroup() const {
    return Is == Kind::EachSCC || Is == Kind::EachFunction;
  }
};

using Plan = std::vector<Step>;

/// A plan, and the legacy pass that each step was read from.
struct Schedule {
  Plan Steps;
  std::vector<llvm::Pass *> Passes;
};

/// Reads the module-level passes of a legacy manager, and all that they hold.
llvm::Expected<Schedule> readSchedule(llvm::ArrayRef<llvm::Pass *> TopLevel,
                                      const Registry &R);

} // namespace passport

#endif // PASSPORT_NEWPM_PLAN_H
