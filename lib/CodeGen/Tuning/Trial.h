// What is measured of one allocation, how much a function is worth trying, and
// which trial wins. The tuner and the search share these, and so agree.

#ifndef PASSPORT_TUNING_TRIAL_H
#define PASSPORT_TUNING_TRIAL_H

#include "RegAlloc/PolicySelector.h"
#include "Tuning/Climb.h"
#include "Tuning/TrialRecord.h"
#include "Tuning/TuningSource.h"
#include "passport/MachinePass.h"
#include "passport/Options.h"
#include "llvm/Analysis/ProfileSummaryInfo.h"

namespace passport {

struct TrialOutcome {
  double Score = 0, Executed = 0;
  uint64_t Size = 0;
  unsigned Spills = 0, Saves = 0;

  static TrialOutcome measure(llvm::MachineFunction &MF);
  /// Of a function with no profile, under the heuristic.
  Stake weigh() const;
  void addTo(TrialRecord &Record) const;
};

/// Whether its frequencies are guessed, and worthless: LLVM takes each target
/// of a computed goto to be as likely as the next.
bool hasBlindFrequencies(const llvm::Function &F);

/// Fails if one function's trial would change the others.
llvm::Error checkFunctionsAreApart(const llvm::TargetMachine &TM);

/// The climb of the function of \p Record, whose first trial is stock's, among
/// that many policies.
Climb climbByScore(const TrialRecord &Record, unsigned Policies);

/// The pass at which a trial ends. A pipeline that allocates must reach it.
constexpr llvm::StringLiteral TrialEndPass = "passport-trial";

/// Selects the policy to try, and is shown the result.
class TrialSelector : public PolicySelector {
public:
  using PolicySelector::PolicySelector;
  virtual void end(llvm::MachineFunction &MF) = 0;

protected:
  /// Of a function with a profile.
  Stake weigh(const llvm::MachineFunction &MF,
              const llvm::MachineBlockFrequencyInfo &Frequencies);

private:
  std::optional<llvm::ProfileSummaryInfo> Profile;
};

/// Adds that pass. The PolicySelector of \p R must be a TrialSelector.
void addTrialEnd(Registry &R);

// Scores every policy of a model on each function, for the trainer and the
// tuner. Just before a function is allocated, the process forks for each
// policy, and the child runs only as far as the final score. So instruction
// selection is paid for once, and no machine function is cloned, which is
// lossy. The compilation itself goes on under LLVM's heuristic.

/// Adds the PolicySelector that tries the policies of \p Policies, which may be
/// null, and appends a line of JSON for each function to the file in \p Opts.
/// For the tuner, \p Known has the functions to pass over, and the others get
/// as many policies as they are worth; \p R must then come to have a Rehearsal.
void addTrials(Registry &R, const TrialOptions &Opts,
               std::shared_ptr<const Model> Policies,
               std::shared_ptr<const TuningSource> Known);

} // namespace passport

#endif // PASSPORT_TUNING_TRIAL_H
