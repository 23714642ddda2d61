// Hours of work on many modules must not be lost to one that crashes LLVM. Bad
// input is another matter, and still ends a run.

#ifndef PASSPORT_PROCESS_CRASHES_H
#define PASSPORT_PROCESS_CRASHES_H

#include "Process/Process.h"
#include <mutex>
#include <set>

namespace passport {

/// The error for a compiler that failed. It tells a crash from a refusal, and
/// so does any fileError round it.
llvm::Error compilerError(const Output &Result, const llvm::Twine &Why);

class Crashes {
public:
  /// Keeps \p E and gives success if it is a crash. Any thread may call it.
  llvm::Error skip(llvm::Error E);

  bool any() const { return !Messages.empty(); }

  /// Warns of each. If all \p Attempts crashed, it is an error after all.
  llvm::Error report(size_t Attempts) const;

private:
  std::mutex Lock;
  std::multiset<std::string> Messages;
};

} // namespace passport

#endif // PASSPORT_PROCESS_CRASHES_H
