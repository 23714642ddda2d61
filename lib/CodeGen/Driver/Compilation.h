#ifndef PASSPORT_DRIVER_COMPILATION_H
#define PASSPORT_DRIVER_COMPILATION_H

#include "Driver/Setup.h"
#include "llvm/IR/LegacyPassManager.h"

namespace passport {

/// The pass that holds all of Passport's state for one compilation. Add it to a
/// legacy manager that has a TargetPassConfig, before the target adds its
/// passes. \p S must outlive the manager.
llvm::Pass *createCompilation(const Setup &S, ErrorHandler OnError);

/// The manager of a library Pipeline, which the plugin's options do not reach.
class EmbeddedPassManager final : public llvm::legacy::PassManager {
public:
  EmbeddedPassManager(const Setup &S, ErrorHandler OnError)
      : S(S), OnError(std::move(OnError)) {}

  void add(llvm::Pass *P) override;

private:
  const Setup &S;
  ErrorHandler OnError;
};

} // namespace passport

#endif // PASSPORT_DRIVER_COMPILATION_H
