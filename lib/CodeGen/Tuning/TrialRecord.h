// What the plugin reports of its trials on one function, as a line of JSON. The
// trainer and the tuner read it, and checkpoints and journals store it.

#ifndef PASSPORT_TUNING_TRIALRECORD_H
#define PASSPORT_TUNING_TRIALRECORD_H

#include "Tuning/Identity.h"
#include "llvm/Support/JSON.h"

namespace passport {

/// Goes up whenever a function would get other figures under the same policy
/// and LLVM. Stored work is reused only under the method that made it.
constexpr unsigned ScoringMethod = 1;

/// What to hash beside the inputs of stored work. The first method adds
/// nothing.
std::string getMethodSalt(unsigned Method = ScoringMethod);

/// A function whose score grows by more than this has been harmed.
constexpr double HarmfulRatio = 1.05;

/// How many policies the tuner tries on a function with little at stake.
constexpr unsigned FewPolicies = 4;

/// In place of a size that could not be measured, so that it never wins.
constexpr int64_t UnknownSize = INT32_MAX;

/// How much a function has to gain.
enum class Stake { None, Little, Much };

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
  /// Its size under the same, in place of their scores, if it asks to be small.
  std::vector<int64_t> Bytes;
};

/// What is empty is left out.
llvm::json::Value toJSON(const TrialRecord &R);
bool fromJSON(const llvm::json::Value &Value, TrialRecord &R,
              llvm::json::Path Path);

/// Leaves out a line that a kill has cut short.
llvm::Expected<std::vector<TrialRecord>> readTrialRecords(llvm::StringRef Path);

} // namespace passport

#endif // PASSPORT_TUNING_TRIALRECORD_H
