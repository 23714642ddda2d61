// How much a model may do for one function. Work is estimated, and not timed,
// so the code does not depend on the machine or its load. A unit is about one
// of the compiler's own instructions.

#ifndef PASSPORT_REGALLOC_BUDGET_H
#define PASSPORT_REGALLOC_BUDGET_H

#include "llvm/ADT/StringRef.h"

namespace llvm {
class LiveInterval;
class MachineFunction;
} // namespace llvm

namespace passport {

struct Network;

/// One advisor's allowance for a round of allocation. Once it is spent, LLVM's
/// heuristic decides, and an optimisation remark says so.
class Budget {
public:
  /// It is empty from the start where no model may advise. \p Advice names what
  /// it is for.
  Budget(const llvm::MachineFunction &MF, llvm::StringRef Advice);

  /// False if that much is not left, and ever after.
  bool spend(uint64_t Work) {
    if (Work > Left)
      close("the budget for this function is spent");
    else
      Left -= Work;
    return IsOpen;
  }

  bool isOpen() const { return IsOpen; }

  /// Whether the function is large enough to run this network on once.
  static bool affordsChoice(const llvm::MachineFunction &MF,
                            const Network &Net);
  static uint64_t ofInference(const Network &Net);
  /// Queueing a range again, and perhaps splitting or spilling it.
  static uint64_t ofAllocating(const llvm::LiveInterval &Range);

private:
  void close(llvm::StringRef Why);

  const llvm::MachineFunction &MF;
  llvm::StringRef Advice;
  uint64_t Left;
  bool IsOpen = true;
};

} // namespace passport

#endif // PASSPORT_REGALLOC_BUDGET_H
