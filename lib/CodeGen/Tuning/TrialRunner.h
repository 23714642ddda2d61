// Scores every policy of a model on each function, for the trainer and the
// tuner. Just before a function is allocated, the process forks for each
// policy, and the child runs only as far as the final score. So instruction
// selection is paid for once, and no machine function is cloned, which is
// lossy. The compilation itself goes on under LLVM's heuristic.

#ifndef PASSPORT_TUNING_TRIALRUNNER_H
#define PASSPORT_TUNING_TRIALRUNNER_H

#include "RegAlloc/PolicySelector.h"
#include "Tuning/TuningSource.h"
#include "passport/MachinePass.h"
#include "passport/Options.h"

namespace passport {

/// Adds the PolicySelector that tries the policies of \p Policies, which may be
/// null, and appends a line of JSON for each function to the file in \p Opts.
/// For the tuner, \p Known has the functions to pass over, and the others get
/// as many policies as they are worth; \p R must then come to have a Rehearsal.
void addTrials(Registry &R, const TrialOptions &Opts,
               std::shared_ptr<const Model> Policies,
               std::shared_ptr<const TuningSource> Known);

} // namespace passport

#endif // PASSPORT_TUNING_TRIALRUNNER_H
