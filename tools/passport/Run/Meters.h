// Measures other programs from outside.

#ifndef PASSPORT_RUN_METERS_H
#define PASSPORT_RUN_METERS_H

#include "Process/Process.h"

namespace passport {

/// Fails, naming Debian's package of the same name, unless it is on PATH.
llvm::Expected<std::string> findMeter(llvm::StringRef Name);

/// What makes the words after it run in \p Folder.
std::vector<std::string> enter(llvm::StringRef Folder);

/// Why a program failed, on one line.
std::string describeFailure(const Output &Failed);

/// Fails unless \p Command ends with exit code 0.
llvm::Expected<Output> succeed(llvm::ArrayRef<std::string> Command);

/// How a run differs from one that printed \p Wanted and succeeded; or empty.
std::string findMismatch(const Output &Got, llvm::StringRef Wanted);

/// Runs \p Command, and gives its peak resident size.
llvm::Expected<uint64_t> measurePeakKiB(llvm::ArrayRef<std::string> Command);

/// The CPU time of all the processes that \p Work waits for, and of theirs. No
/// other thread may run one meanwhile.
llvm::Expected<double>
measureCPUSeconds(llvm::function_ref<llvm::Error()> Work);

} // namespace passport

#endif // PASSPORT_RUN_METERS_H
