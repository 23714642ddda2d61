// `passport tune`, for programs that run.

#ifndef PASSPORT_TUNE_RUNTUNING_H
#define PASSPORT_TUNE_RUNTUNING_H

#include "Process/Startup.h"
#include "Tune/RunTuner.h"

namespace passport::tool {

struct RunTuningRequest {
  std::string File;
  /// Manifests, or modules; or none, with a command that builds.
  std::vector<std::string> Paths, Workloads, LinkFlags;
  std::string Build, Run;
  bool Profiled = false;
  unsigned Jobs = 0;
};

/// Tunes each program, writes one file for all, and says what was gained.
llvm::Expected<Status> tuneProgramsByRunning(const RunTuningRequest &Request,
                                             RunTuningOptions Opts,
                                             const Llc &Compiler);

} // namespace passport::tool

#endif // PASSPORT_TUNE_RUNTUNING_H
