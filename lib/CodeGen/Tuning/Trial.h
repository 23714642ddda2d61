// What is measured of one allocation, how much a function is worth trying, and
// which trial wins. The tuner and the search share these, and so agree.

#ifndef PASSPORT_TUNING_TRIAL_H
#define PASSPORT_TUNING_TRIAL_H

#include "RegAlloc/PolicySelector.h"
#include "Tuning/TrialRecord.h"
#include "passport/MachinePass.h"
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

/// The position of the winner among the first \p Count trials of \p Record. The
/// heuristic's is 0, and wins ties.
size_t pickWinner(const TrialRecord &Record, size_t Count);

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

} // namespace passport

#endif // PASSPORT_TUNING_TRIAL_H
