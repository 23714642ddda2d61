// A rehearsal compiles copies of some of a module's functions before the module
// itself is compiled. Unlike a fork it is safe among threads, since it has a
// context and a target machine of its own, but it pays for every pass.

#ifndef PASSPORT_TUNING_REHEARSAL_H
#define PASSPORT_TUNING_REHEARSAL_H

#include "RegAlloc/PolicySelector.h"
#include "Tuning/TrialRecord.h"

namespace passport {

/// A variant, with its policy at hand.
struct Treatment {
  Policy By;
  LeverSet Levers = 0;
};

/// By function.
using Treatments = std::map<std::string, Treatment>;

/// A provider. Ask for it before code generation changes the module. Each
/// method compiles the functions of \p Chosen.
class Rehearsal {
public:
  virtual ~Rehearsal() = default;

  /// A record of one trial for each that greedy allocates, with its stake.
  virtual llvm::Expected<std::map<std::string, TrialRecord>>
  score(const Treatments &Chosen) = 0;

  /// Their bytes in an object file, as ObjectBytes counts them. If it is \p
  /// Whole, the object has the other functions too, as stock compiles them.
  virtual llvm::Expected<Measurement> measureBytes(const Treatments &Chosen,
                                                   bool Whole) = 0;
};

} // namespace passport

#endif // PASSPORT_TUNING_REHEARSAL_H
