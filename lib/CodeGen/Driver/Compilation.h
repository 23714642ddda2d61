#ifndef PASSPORT_DRIVER_COMPILATION_H
#define PASSPORT_DRIVER_COMPILATION_H

#include "Driver/Setup.h"
#include "llvm/IR/LegacyPassManager.h"

namespace passport {

/// The pass that holds all of Passport's state for one compilation. Add it to a
/// legacy manager that has a TargetPassConfig, before the target adds its
/// passes. \p S must outlive the manager.
llvm::Pass *createCompilation(const Setup &S, ErrorHandler OnError);

/// The manager of a library Pipeline or a rehearsal, which the plugin's options
/// do not reach.
class EmbeddedPassManager : public llvm::legacy::PassManager {
public:
  EmbeddedPassManager(const Setup &S, ErrorHandler OnError)
      : S(S), OnError(std::move(OnError)) {}

  void add(llvm::Pass *P) override;

  /// Adds all the passes that llc would.
  void addCodeGeneration(llvm::TargetMachine &TM, llvm::raw_pwrite_stream &OS,
                         llvm::CodeGenFileType Type);

private:
  const Setup &S;
  ErrorHandler OnError;
};

} // namespace passport

#endif // PASSPORT_DRIVER_COMPILATION_H
