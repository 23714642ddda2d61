// Runs another program, and collects what it says.

#ifndef PASSPORT_PROCESS_PROCESS_H
#define PASSPORT_PROCESS_PROCESS_H

#include "Process/ScratchFile.h"
#include <map>

namespace passport {

struct Output {
  int Status = 0;
  std::string Out, Errors;
  bool TimedOut = false;

  /// By a signal, or as clang's driver reports one.
  bool crashed() const;

  /// The line that says most about a failure: an assertion, the first error, or
  /// else the pass that crashed.
  std::string getHeadline() const;
};

/// Fails only if the program cannot be started, or has no room for its output.
/// Any thread may call it. The program is stopped after \p Seconds, unless that
/// is 0.
llvm::Expected<Output> execute(llvm::ArrayRef<std::string> Command,
                               unsigned Seconds = 0);

/// What makes the words after it run in \p Folder.
std::vector<std::string> enter(llvm::StringRef Folder);

} // namespace passport

#endif // PASSPORT_PROCESS_PROCESS_H
