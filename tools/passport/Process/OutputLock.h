#ifndef PASSPORT_PROCESS_OUTPUTLOCK_H
#define PASSPORT_PROCESS_OUTPUTLOCK_H

#include "llvm/Support/Error.h"

namespace passport {

/// Keeps other runs of the command from an output, for as long as it lives. It
/// is a lock on FILE.lock, so one that a killed run left behind is free.
class OutputLock {
public:
  /// Fails if another run holds it. Waiting would not do: the second run would
  /// then replace the first one's work.
  static llvm::Expected<std::unique_ptr<OutputLock>> take(llvm::StringRef File);
  OutputLock(const OutputLock &) = delete;
  OutputLock &operator=(const OutputLock &) = delete;
  ~OutputLock();

private:
  OutputLock(llvm::StringRef Path, int FD) : Path(Path), FD(FD) {}

  std::string Path;
  int FD;
};

} // namespace passport

#endif // PASSPORT_PROCESS_OUTPUTLOCK_H
