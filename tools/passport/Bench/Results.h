// All that an experiment measured, as plain data. Nothing here is a ratio.

#ifndef PASSPORT_BENCH_RESULTS_H
#define PASSPORT_BENCH_RESULTS_H

#include "Run/Program.h"

namespace passport::bench {

struct FunctionScore {
  std::string Name;
  double Score = 0;
  uint64_t Spills = 0, Reloads = 0;
};

/// One module under one configuration.
struct Compiled {
  /// The same functions, in the same order, under every configuration.
  std::vector<FunctionScore> Functions;
  /// Instructions are the compiler's, and 0 if they were not counted.
  uint64_t CodeBytes = 0, PeakKiB = 0, Instructions = 0;
};

/// One workload under one configuration.
struct Ran {
  /// How it differed from stock. A wrong program has no measurements.
  std::string Mismatch;
  /// 0 if they were not counted.
  Counts Executed;
  /// For each round. The rounds go through the layouts in turn.
  std::vector<double> Seconds;
  unsigned Layouts = 0;
};

struct Outcome {
  Configuration Config;
  /// In the order of the units, and of the workloads.
  std::vector<Compiled> Modules = {};
  std::vector<Ran> Programs = {};
  double CompileSeconds = 0;
  /// Of its model and its tuning file, by the option that reads each.
  std::map<std::string, std::string> Hashes = {};
};

struct Results {
  std::vector<ModuleJob> Units;
  std::vector<std::string> Workloads, LlcFlags;
  /// What started the experiment, and the user's own commands.
  std::vector<std::string> Command;
  std::string BuildCommand, RunCommand;
  bool Profiled = false, HasLTO = false;
  /// Functions, by name, that no summary counts.
  std::set<std::string> Excluded;
  /// Stock under the legacy manager is the first.
  std::vector<Outcome> Outcomes;
  /// Each cost of a callee-saved register that was tried, with its score over
  /// stock's. The winner is the first.
  std::vector<std::pair<unsigned, double>> Costs;
  /// The CPU time of tuning, if the experiment did it.
  std::optional<double> TuningSeconds;

  const Outcome &getStock() const { return Outcomes.front(); }
};

} // namespace passport::bench

#endif // PASSPORT_BENCH_RESULTS_H
