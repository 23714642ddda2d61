#ifndef PASSPORT_DRIVER_COMPILATION_H
#define PASSPORT_DRIVER_COMPILATION_H

#include "Driver/Setup.h"
#include "passport/MachinePass.h"
#include "llvm/IR/LegacyPassManager.h"

namespace llvm {
class PMTopLevelManager;
class TargetPassConfig;
} // namespace llvm

namespace passport {

/// The pass that holds all of Passport's state for one compilation. Add it to a
/// legacy manager that has a TargetPassConfig, before the target adds its
/// passes. \p S must outlive the manager.
llvm::Pass *createCompilation(const Setup &S, ErrorHandler OnError);

/// Whether the manager of \p Config has such a pass.
bool hasCompilation(const llvm::TargetPassConfig &Config);

/// The manager of a library Pipeline or a rehearsal.
class EmbeddedPassManager : public llvm::legacy::PassManager {
public:
  explicit EmbeddedPassManager(const Setup &S) : S(S) {}

  void add(llvm::Pass *P) override;
  /// Adds all the passes that llc would, and runs them. Call it once.
  llvm::Error compile(llvm::Module &M, llvm::TargetMachine &TM,
                      llvm::raw_pwrite_stream &OS, llvm::CodeGenFileType Type);
  /// Later errors mostly follow from the first, so only that is kept.
  void fail(llvm::Error E) {
    Failure = Failure.value_or(toString(std::move(E)));
  }

private:
  const Setup &S;
  std::optional<std::string> Failure;
};

/// Has the new manager run all of \p Legacy's finished schedule, when the host
/// starts it. \p R and \p S must outlive the run.
llvm::Error runUnderNewPM(llvm::PMTopLevelManager &Legacy, const Registry &R,
                          const Setup &S);

} // namespace passport

#endif // PASSPORT_DRIVER_COMPILATION_H
