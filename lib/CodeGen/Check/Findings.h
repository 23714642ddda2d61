#ifndef PASSPORT_CHECK_FINDINGS_H
#define PASSPORT_CHECK_FINDINGS_H

#include "NewPM/RunState.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/JSON.h"

namespace passport {

/// Writes the checker's records. `passport check` knows the remedy for each
/// kind.
class Findings {
public:
  explicit Findings(RunState &State) : State(State) {}

  /// Each is written once, and at once: a faulty pass may well crash a later
  /// one. \p Analysis is the one that it is about, if its counts would help.
  void report(llvm::StringRef Kind, llvm::StringRef Pass,
              llvm::StringRef Function, const llvm::Twine &Message,
              llvm::StringRef Analysis = "");

private:
  RunState &State;
  llvm::StringSet<> Reported;
};

} // namespace passport

#endif // PASSPORT_CHECK_FINDINGS_H
