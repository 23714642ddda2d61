// What the plugin reports of its trials on one function, as a line of JSON. The
// trainer and the tuner read it, and checkpoints and journals store it.

#ifndef PASSPORT_TUNING_TRIALRECORD_H
#define PASSPORT_TUNING_TRIALRECORD_H

#include "Tuning/Climb.h"
#include "Tuning/Identity.h"
#include "llvm/Support/JSON.h"

namespace passport {

/// Hashed beside the inputs of stored work. It must change whenever a function
/// would get other figures under the same policy and LLVM.
constexpr llvm::StringLiteral ScoringMethod = "";

/// A function whose score grows by more than this has been harmed.
constexpr double HarmfulRatio = 1.05;

/// How many policies the tuner tries on a function with little at stake.
constexpr unsigned FewPolicies = 4;

/// How much a function has to gain.
enum class Stake { None, Little, Much };

/// Of a function that asks to be small.
struct SizeOutcome {
  /// Its policy is a position in SizePolicies.
  Variant Winner;
  /// Its bytes under stock and under that, which are 0 if no object told them.
  int64_t Before = 0, After = 0;
  /// What all such functions of its module save.
  int64_t ModuleGain = 0;
};

struct TrialRecord {
  std::string Function;
  Tuning::Key Key;
  /// Its shape, and its triple. Only the tuner asks for these.
  std::optional<Shape> Code;
  std::string Target;
  /// Whether its module is position independent, and this code is not. llc does
  /// that unless it is told otherwise, and clang never does.
  bool LacksPIC = false;
  /// What a model can know of it. Only the trainer asks for these.
  std::vector<double> Features;
  /// Its count of calls, if it has a profile.
  std::optional<double> Calls;

  /// Under the heuristic, and then under each policy; empty if it was passed
  /// over. The others count instructions, weighted by frequency and as they
  /// stand.
  std::vector<double> Scores, Executed;
  std::vector<int64_t> Sizes;
  /// Under the heuristic: stores to spill slots, and callee-saved registers.
  int64_t Spills = 0, Saves = 0;
  Stake Worth = Stake::Much;
  /// In place of the trials, if it asks to be small.
  std::optional<SizeOutcome> Size;

  bool wasTried() const { return Size || !Scores.empty(); }
  Cost getCost(size_t Trial) const { return {Executed[Trial], Scores[Trial]}; }
};

/// What is empty is left out.
llvm::json::Value toJSON(const TrialRecord &R);
bool fromJSON(const llvm::json::Value &Value, TrialRecord &R,
              llvm::json::Path Path);

/// Leaves out a line that a kill has cut short.
llvm::Expected<std::vector<TrialRecord>> readTrialRecords(llvm::StringRef Path);

} // namespace passport

#endif // PASSPORT_TUNING_TRIALRECORD_H
