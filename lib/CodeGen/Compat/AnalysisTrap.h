// An analysis manager crashes on a key that nobody registered. A trap stands
// under such a key. It has no result that it could return, so it leaves the
// pass that asked by a long jump, as LLVM's crash recovery does. What that pass
// had allocated is leaked.

#ifndef PASSPORT_COMPAT_ANALYSISTRAP_H
#define PASSPORT_COMPAT_ANALYSISTRAP_H

#include "llvm/CodeGen/MachinePassManager.h"
#include <csetjmp>

namespace passport::compat {

class AnalysisTraps {
public:
  /// Where a manager has no analysis for \p Key, gives it a trap. The managers
  /// must not outlive this object.
  void add(llvm::FunctionAnalysisManager &FAM,
           llvm::MachineFunctionAnalysisManager &MFAM, llvm::AnalysisKey *Key,
           llvm::StringRef Name);

  /// Calls \p Body, and returns the name of the trap that ended it, if one did.
  /// The managers can then only be cleared.
  std::optional<std::string> run(llvm::function_ref<void()> Body);

private:
  template <typename UnitT> struct Trap;

  std::jmp_buf *Exit = nullptr;
  std::optional<std::string> Sprung;
};

} // namespace passport::compat

#endif // PASSPORT_COMPAT_ANALYSISTRAP_H
