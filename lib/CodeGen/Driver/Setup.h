// Options that have been checked, and what they loaded. This is where the
// pipeline and the advisors, which do not know each other, are put together.

#ifndef PASSPORT_DRIVER_SETUP_H
#define PASSPORT_DRIVER_SETUP_H

#include "Check/CommandOptions.h"
#include "passport/Advisor.h"

namespace passport {

/// Immutable, so that compilations on many threads can share it.
struct Setup {
  PipelineOptions Pipeline;
  InspectOptions Inspect;
  Advisors Advice;
  Extension Extend;
  CommandOptions ForCommand = {};
  /// Whether a compilation may ask for a Rehearsal.
  bool Rehearses = false;

  /// No output may be one of \p HostFiles.
  static llvm::Expected<Setup>
  create(const Options &Opts, Extension Extend,
         llvm::ArrayRef<std::string> HostFiles = {});

  void addTo(Registry &R) const;
};

} // namespace passport

#endif // PASSPORT_DRIVER_SETUP_H
