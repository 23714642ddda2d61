// Measures other programs from outside.

#ifndef PASSPORT_RUN_METERS_H
#define PASSPORT_RUN_METERS_H

#include "Process/Process.h"

namespace passport {

/// Fails, naming Debian's package of the same name, unless it is on PATH.
llvm::Expected<std::string> findMeter(llvm::StringRef Name);

/// Why a program failed, on one line.
std::string describeFailure(const Output &Failed);

/// Fails unless \p Command ends with exit code 0.
llvm::Expected<Output> succeed(llvm::ArrayRef<std::string> Command);

/// Runs \p Command, and gives its peak resident size.
llvm::Expected<uint64_t> measurePeakKiB(llvm::ArrayRef<std::string> Command);

/// The CPU time of all the processes that \p Work waits for, and of theirs. No
/// other thread may run one meanwhile.
llvm::Expected<double>
measureCPUSeconds(llvm::function_ref<llvm::Error()> Work);

// Counts what a command executes. The counts do not depend on the machine's
// load, and the simulated caches are the same on every machine.

struct Counts {
  uint64_t Instructions = 0, Accesses = 0;
  /// Conditional and indirect branches, those that a simple predictor gets
  /// wrong, and misses in the first caches for code and data.
  uint64_t Branches = 0, Mispredictions = 0, Misses = 0;

  Counts &operator+=(const Counts &Other);
};

struct CountedRun : Output {
  /// Of the command and all that it starts. Empty if it failed.
  Counts Total;
  std::map<std::string, Counts> BySymbol;
};

enum class Detail { Instructions, Accesses, Branches };

/// Each level of \p Wanted takes longer. It is an error only if the command
/// could not be counted; \p Seconds is as for execute.
llvm::Expected<CountedRun> countRun(llvm::ArrayRef<std::string> Command,
                                    Detail Wanted, llvm::StringRef Folder,
                                    unsigned Seconds = 0);

/// The same, for a command that must succeed.
llvm::Expected<Counts> count(llvm::ArrayRef<std::string> Command, Detail Wanted,
                             llvm::StringRef Folder = ".");

} // namespace passport

#endif // PASSPORT_RUN_METERS_H
