// Makes a Passport plugin of a source that knows nothing of Passport.

#ifndef PASSPORT_PORTER_HARNESS_H
#define PASSPORT_PORTER_HARNESS_H

#include "Porter/FilePort.h"

namespace passport::porter {

struct Placement {
  /// As in `passport::after("greedy")`; empty if only -run-pass is to run it.
  std::string Position;
  /// For the passes' constructors.
  std::string Arguments;
};

/// Takes "after:PASS", "before:PASS" or "replace:PASS", and perhaps
/// ",INSTANCE".
Expected<std::string> parsePosition(StringRef Text);

/// The text of a plugin that adds the old passes, or the ported ones.
std::string writeHarness(const ProofSources &Sources, bool IsNew,
                         const Placement &Where);

} // namespace passport::porter

#endif // PASSPORT_PORTER_HARNESS_H
