// The new pass manager's state for one compilation.

#ifndef PASSPORT_NEWPM_RUNSTATE_H
#define PASSPORT_NEWPM_RUNSTATE_H

#include "NewPM/ChangeReports.h"
#include "NewPM/IRLoans.h"
#include "NewPM/Idleness.h"
#include "NewPM/ResultTracker.h"
#include "NewPM/VerifiedFunctions.h"
#include "Port/HandPorted.h"
#include "passport/MachinePass.h"
#include "passport/Options.h"
#include "llvm/Passes/PassBuilder.h"

namespace llvm {
class MachineModuleInfo;
class PMTopLevelManager;
class TargetPassConfig;
} // namespace llvm

namespace passport {

/// How many times a pass ran on each side. Analyses are not counted.
struct RunCounts {
  uint64_t Native = 0, Adapted = 0;
  /// The passes and analyses whose conditions for being left out held.
  uint64_t IdlePasses = 0, IdleAnalyses = 0;
  /// How often a function went to a scheduler that had been set aside.
  uint64_t KeptSchedulers = 0;
};

class RunState {
public:
  RunState(llvm::Module &M, llvm::PMTopLevelManager &Legacy, const Registry &R,
           const PipelineOptions &Opts, SavingOptions Asked,
           llvm::ArrayRef<llvm::Pass *> Withheld);
  RunState(const RunState &) = delete;
  RunState &operator=(const RunState &) = delete;
  ~RunState();

  /// Ends the compilation. If the handler returns, no further step runs.
  void fail(llvm::Error E) {
    Failed = true;
    Extensions.fail(std::move(E));
  }

  /// Whether `passport check` is testing what twins claim to preserve.
  bool checksClaims() const {
    return !Opts.CheckFile.empty() && Opts.CheckMode != "requests" &&
           Opts.CheckMode != "empty-cache";
  }

  template <typename UnitT> ResultTracker<UnitT> &getResults() {
    if constexpr (std::is_same_v<UnitT, llvm::Function>)
      return IRResults;
    else
      return MachineResults;
  }

  llvm::Module &Code;
  const Registry &Extensions;
  const PipelineOptions &Opts;
  /// The legacy passes that are neither started nor ended, as their twins are
  /// to run unaided.
  const llvm::ArrayRef<llvm::Pass *> Withheld;
  const llvm::TargetPassConfig &Config;
  llvm::MachineModuleInfo &MMI;
  /// Those of a function with no attributes.
  const FunctionTraits Plain;
  /// Whether size remarks or -print-changed are on.
  const bool ReportsChanges;
  /// Whether any instrumentation is on.
  const bool IsWatched;
  /// What shows each pass or counts it has them all run.
  const SavingOptions Saving;
  /// Whether results can be dropped without asking the others, or telling.
  const bool DropsQuietly;

  llvm::PassInstrumentationCallbacks PIC;
  llvm::PassBuilder PB;
  // Inner managers come first, as the outer ones' proxies clear them.
  llvm::MachineFunctionAnalysisManager MFAM;
  llvm::LoopAnalysisManager LAM;
  llvm::FunctionAnalysisManager FAM;
  llvm::CGSCCAnalysisManager CGAM;
  llvm::ModuleAnalysisManager MAM;

  HandPortedRunner HandPorted{[this](llvm::Error E) { fail(std::move(E)); },
                              MMI, FAM, Opts.IsUnaided};

  /// Where a lent machine analysis's pointer rests; see shared::lend.
  void *Loans[shared::Capacity] = {};
  IRLoans LentIR{FAM};
  /// The twin that is running or ran last, to be named in errors.
  llvm::StringRef LastTwin;
  /// The machine function's properties when that twin's step began.
  llvm::MachineFunctionProperties PropertiesAtStart;
  Idleness Idle;
  VerifiedFunctions Verified{Code};
  RunCounts Counts;
  ReportedSizes Sizes{Code};
  bool Failed = false;

private:
  struct Instruments;
  void registerAnalyses(llvm::PMTopLevelManager &Legacy);

  std::unique_ptr<Instruments> Instrumentation;
  ResultTracker<llvm::Function> IRResults;
  ResultTracker<llvm::MachineFunction> MachineResults;
};

} // namespace passport

#endif // PASSPORT_NEWPM_RUNSTATE_H
