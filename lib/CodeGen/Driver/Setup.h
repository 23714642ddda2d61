// Options that have been checked, and what they loaded. This is where the
// pipeline and the advisors, which do not know each other, are put together.

#ifndef PASSPORT_DRIVER_SETUP_H
#define PASSPORT_DRIVER_SETUP_H

#include "Check/Inspector.h"
#include "NewPM/Savings.h"
#include "passport/Advisor.h"

namespace passport {

/// Immutable, so that compilations on many threads can share it.
struct Setup {
  Options Opts;
  SavingOptions Saving;
  Advisors Advice;
  Extension Extend;

  /// No output may be one of \p HostFiles.
  static llvm::Expected<Setup>
  create(const Options &Opts, Extension Extend,
         llvm::ArrayRef<std::string> HostFiles = {});
};

/// What must see each module for the advisors' sake, once they have joined
/// \p R. This and Advisors are all that the driver knows of the advice half:
/// Driver/Advice has them, or else NoAdvice.cpp.
std::vector<std::unique_ptr<Inspector>> watchAdvice(const Options &Opts,
                                                    Registry &R);

} // namespace passport

#endif // PASSPORT_DRIVER_SETUP_H
