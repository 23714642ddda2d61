// Watches native passes for the mistakes that ports keep making. It computes
// analyses that the plan does not have, so the code may come out different.

#ifndef PASSPORT_CHECK_CHECKER_H
#define PASSPORT_CHECK_CHECKER_H

#include "NewPM/PlanBuilder.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/JSON.h"

namespace passport {

class Checker final : public TwinWatcher {
public:
  Checker(RunState &State, const Schedule &Planned);
  Checker(const Checker &) = delete;
  Checker &operator=(const Checker &) = delete;

  StepPass<llvm::Function> watch(const Step &Planned, llvm::Pass &Legacy,
                                 StepPass<llvm::Function> Twin) override;
  StepPass<llvm::MachineFunction>
  watch(const Step &Planned, llvm::Pass &Legacy,
        StepPass<llvm::MachineFunction> Twin) override;

  /// Writes the counts, after the findings.
  llvm::Error finish();

private:
  template <typename UnitT> class Watched;

  struct Pointer {
    const detail::Declaration *From;
    llvm::AnalysisKey *To;
    llvm::StringRef ToName;
  };

  template <typename UnitT>
  StepPass<UnitT> watchIfChosen(const Step &Planned, llvm::Pass &Legacy,
                                StepPass<UnitT> Twin);
  bool isChosen(llvm::StringRef Name) const;
  void report(llvm::StringRef Kind, llvm::StringRef Pass,
              llvm::StringRef Function, const llvm::Twine &Message);
  void checkRepeats(const Plan &Steps);
  void checkDeclarations();
  void countAnalyses();
  void findPointers(llvm::MachineFunction &MF);
  void checkPointers(llvm::MachineFunction &MF);

  RunState &State;
  /// The analyses that plugins brought.
  std::vector<const detail::Declaration *> Analyses;
  std::vector<Pointer> Pointers;
  llvm::StringSet<> Reported;
  /// For each watched pass, whether optnone would skip its twin.
  llvm::json::Object Optional;
  llvm::StringMap<unsigned> Computed;
};

} // namespace passport

#endif // PASSPORT_CHECK_CHECKER_H
