// What a compilation asks of Passport, as plain data. The plugin fills this in
// from the command line; an embedder fills it in by hand. docs/options.md has
// the flag for each field.

#ifndef PASSPORT_OPTIONS_H
#define PASSPORT_OPTIONS_H

#include "passport/detail/Export.h"
#include <cstdint>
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
  /// Say there, too, why each pass that is left out or adapted is.
  bool Explain = false;
  /// Machine passes, as new-PM pipeline text, to run before the plan.
  std::string Passes;
  /// "skip", "run" or "check" the passes that cannot act on a function. Empty
  /// is the first.
  std::string Idle;
  /// Savings of compile time to do without.
  std::vector<std::string> Forgone;
  /// A file that gets the plan, with each pass's side and the reason for it.
  std::string PlanFile;

  // The rest serve `passport diff` and `passport check`.
  /// Passes to take for idle in every function, to show that "check" can fail.
  std::vector<std::string> AssumedIdle;
  /// Plugins' twins get nothing that LLVM's own new manager would not give.
  bool IsUnaided = false;
  /// A file that gets how often each analysis was computed, and the mistakes
  /// found in CheckPasses, which are legacy names, "added" or "all".
  std::string CheckFile;
  std::vector<std::string> CheckPasses;
  /// "requests" or "empty-cache" to watch what twins ask for, and else what
  /// they claim. For the claims, CheckWithout is "" to add no analysis that
  /// changes what a pass does, "none" to add all, or the one to leave out.
  std::string CheckMode, CheckWithout;
};

struct InspectOptions {
  /// A folder that gets each module before and after code generation, and its
  /// machine code round the passes in SaveMIR.
  std::string SaveFolder;
  std::vector<std::string> SaveMIR;

  // The rest serve `passport diff` and `passport check`.
  /// A file that gets a fingerprint of each function after each pass, and the
  /// code of one, which TraceShow names as "PASS-INDEX:FUNCTION".
  std::string TraceFile, TraceShow;
  /// A file that gets how many functions each of these passes changed.
  std::string ActivityFile;
  std::vector<std::string> ActivityPasses;
  /// A pass to which every function is to look optnone.
  std::string OptNonePass;
};

/// For the passport command. Trials fork, so the process must have one thread.
struct TrialOptions {
  /// A file that gets each function's score under every policy of the model.
  std::string File;
  /// How many run at once.
  uint64_t Jobs = 1;
  /// No function is tried from this time_t on, unless it is 0.
  uint64_t Until = 0;
  /// Whether sizes are chosen just as the search chooses them.
  bool AsSearch = false;
};

/// For `passport build`, from the host's environment and command line.
struct BuildOptions {
  /// Where to report; empty outside such a build.
  std::string Folder;
  /// Only a linker has an output and a ThinLTO cache, and only flang is known
  /// to end with its source.
  bool IsLinker = false;
  std::string Output, Cache, LastWord;
  std::vector<std::string> LLVMOptions;
};

struct PASSPORT_VERSIONED Options {
  PipelineOptions Pipeline;
  InspectOptions Inspect;
  AdvisorOptions Eviction, Priority;
  /// Try a few policies on each function that matters, in place of a model.
  bool Search = false;
  /// Training logs also get the features that a residual model reads.
  bool LogsResidual = false;
  /// A file that gets each function's final score, as JSON Lines.
  std::string ScoreFile;
  /// A file of `passport tune`, whose policies override the advisors.
  std::string TuningFile;
  TrialOptions Trials;
  BuildOptions Build;
};

} // namespace passport

#endif // PASSPORT_OPTIONS_H
