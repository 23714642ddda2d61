// What a compilation asks of Passport, as plain data. The plugin fills this in
// from the command line; an embedder fills it in by hand. docs/options.md has
// the flag for each field.

#ifndef PASSPORT_OPTIONS_H
#define PASSPORT_OPTIONS_H

#include <ctime>
#include <optional>
#include <string>
#include <vector>

namespace passport {

enum class AdvisorMode {
  Default,     ///< LLVM's heuristic.
  Release,     ///< A model decides.
  Development, ///< Decisions are logged: a model's, or else the heuristic's.
  Dummy,       ///< LLVM's order by register number. For priority only.
};

struct AdvisorOptions {
  /// Unset, eviction is Default, and priority follows eviction.
  std::optional<AdvisorMode> Mode;
  /// A model file, in place of the embedded model.
  std::string Model;
  /// A training log to write. Needs Development.
  std::string Log;
  /// Has another process decide, through the pipes Channel.out and Channel.in.
  std::string Channel;
};

struct PipelineOptions {
  /// Generate code under the new pass manager.
  bool NewPM = false;
  /// Passes, by legacy name or "all", to force to one side. Need NewPM.
  std::vector<std::string> Native, Legacy;
  /// Name each pass and analysis on standard error as it runs.
  bool DebugLogging = false;
  /// Print the new manager's pipeline on standard output.
  bool PrintPipeline = false;
  /// Say on standard error which manager ran, and how many passes.
  bool Summary = false;
  /// Machine passes, as new-PM pipeline text, to run before the plan.
  std::string Passes;
  /// A file that gets the plan, with each pass's side and the reason for it.
  std::string PlanFile;
  /// A file that gets how often each analysis was computed, and the mistakes
  /// found in CheckPasses, which are legacy names, "added" or "all".
  std::string CheckFile;
  std::vector<std::string> CheckPasses;
};

struct InspectOptions {
  /// A file that gets a fingerprint of each function after each pass, and the
  /// code of one, which TraceShow names as "PASS-INDEX:FUNCTION".
  std::string TraceFile, TraceShow;
  /// A folder that gets each module before and after code generation, and its
  /// machine code round the passes in SaveMIR.
  std::string SaveFolder;
  std::vector<std::string> SaveMIR;
};

/// For the passport command. Trials fork, so the process must have one thread.
struct TrialOptions {
  /// A file that gets each function's score under every policy of the model.
  std::string File;
  /// How many run at once.
  unsigned Jobs = 1;
  /// No function is tried from this time on.
  std::optional<std::time_t> Until;
};

struct Options {
  PipelineOptions Pipeline;
  InspectOptions Inspect;
  AdvisorOptions Eviction, Priority;
  /// A file that gets each function's final score, as JSON Lines.
  std::string ScoreFile;
  /// A file of `passport tune`, whose policies override the advisors.
  std::string TuningFile;
  TrialOptions Trials;
};

} // namespace passport

#endif // PASSPORT_OPTIONS_H
