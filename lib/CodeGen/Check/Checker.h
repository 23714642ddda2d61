// Watches native passes for the mistakes that ports keep making. One kind of
// watching would disturb another, so `passport check` compiles once for each.

#ifndef PASSPORT_CHECK_CHECKER_H
#define PASSPORT_CHECK_CHECKER_H

#include "Check/ClaimChecks.h"
#include "Check/RequestChecks.h"
#include "Check/ResultChecks.h"
#include "NewPM/PlanBuilder.h"

namespace passport {

class Checker final : public TwinWatcher {
public:
  Checker(RunState &State, const Schedule &Planned);
  Checker(const Checker &) = delete;
  Checker &operator=(const Checker &) = delete;

  void watch(const Step &Planned, llvm::Pass &Legacy, AnyTwin Twin) override;

  /// Writes the last record, which sums the compilation up.
  llvm::Error finish();

private:
  template <typename UnitT>
  StepPass<UnitT> watchIfChosen(const Step &Planned, llvm::Pass &Legacy,
                                StepPass<UnitT> Twin);
  bool isChosen(llvm::StringRef Name) const;
  void checkRepeats(const Plan &Steps);
  void checkDeclarations();
  void countAnalyses();

  RunState &State;
  Findings Out;
  Arrangement Analyses;
  /// One of the two.
  std::optional<ResultChecks> Results;
  std::optional<RequestChecks> Requests;
  /// For each watched pass, whether optnone would skip its twin.
  llvm::json::Object Optional;
  llvm::StringMap<unsigned> Computed;
};

} // namespace passport

#endif // PASSPORT_CHECK_CHECKER_H
