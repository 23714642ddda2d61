#ifndef PASSPORT_PROCESS_PARALLEL_H
#define PASSPORT_PROCESS_PARALLEL_H

#include "absl/time/time.h"
#include "llvm/Support/Error.h"

namespace passport {

/// Calls \p Task for each index below \p Count, on \p Jobs threads, or one for
/// each core if that is 0. It stops at the lowest index that fails, whatever
/// the timing. A terminal is shown \p Label, the progress and the time left,
/// unless that is empty.
llvm::Error runInParallel(llvm::StringRef Label, size_t Count, unsigned Jobs,
                          llvm::function_ref<llvm::Error(size_t)> Task);

/// The same, for one of several long stages. A file gets lines of progress too.
llvm::Error runStage(llvm::StringRef Label, size_t Count, unsigned Jobs,
                     llvm::function_ref<llvm::Error(size_t)> Task);

/// To the second, or to the minute if it is long.
std::string describeTime(absl::Duration Time);

} // namespace passport

#endif // PASSPORT_PROCESS_PARALLEL_H
