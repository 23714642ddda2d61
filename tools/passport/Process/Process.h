// Runs other programs, one at a time or many at once.

#ifndef PASSPORT_PROCESS_PROCESS_H
#define PASSPORT_PROCESS_PROCESS_H

#include "absl/time/time.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/JSON.h"

namespace passport {

/// A temporary file that is removed with this object, or on a signal.
class ScratchFile {
public:
  explicit ScratchFile(llvm::StringRef Suffix = "");
  ScratchFile(const ScratchFile &) = delete;
  ScratchFile &operator=(const ScratchFile &) = delete;
  ~ScratchFile();

  std::string getPath() const { return std::string(Path); }
  std::string read() const;
  void write(llvm::StringRef Bytes) const;
  /// Its lines of JSON.
  std::vector<llvm::json::Object> readRecords() const;

private:
  llvm::SmallString<64> Path;
};

struct Output {
  int Status = 0;
  std::string Out, Errors;

  /// The line that says most about a failure: the first error, or else the pass
  /// that crashed.
  std::string getHeadline() const;
};

/// Fails only if the program cannot be started. Any thread may call it.
llvm::Expected<Output> execute(llvm::ArrayRef<std::string> Command);

/// Calls \p Task for each index below \p Count, on \p Jobs threads, or one for
/// each core if that is 0. It stops at the lowest index that fails, whatever
/// the timing. A terminal is shown \p Label, the progress and the time left.
llvm::Error runInParallel(llvm::StringRef Label, size_t Count, unsigned Jobs,
                          llvm::function_ref<llvm::Error(size_t)> Task);

/// To the second, or to the minute if it is long.
std::string describeTime(absl::Duration Time);

} // namespace passport

#endif // PASSPORT_PROCESS_PROCESS_H
