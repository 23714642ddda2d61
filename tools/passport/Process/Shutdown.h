// Ends the command early, with no compiler left running and no scratch file
// left behind.

#ifndef PASSPORT_PROCESS_SHUTDOWN_H
#define PASSPORT_PROCESS_SHUTDOWN_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"
#include <vector>

namespace passport {

/// Those of SIGHUP, SIGINT, SIGQUIT and SIGTERM that are not ignored. Ask
/// before LLVM installs its own handlers.
std::vector<int> findEndingSignals();

/// Has each of \p Signals stop all that the command started before it ends the
/// process, and has the other ending signals ignored again. A limit on the size
/// of files then raises no signal, here or in children, and fails the write.
void shutDownOn(llvm::ArrayRef<int> Signals);

/// Has an early end remove this folder, with all that children put in it.
void removeOnShutdown(std::string Folder);

/// Prints \p E, and exits with 2.
[[noreturn]] void quit(llvm::Error E);

/// Calls \p Work, unless the command is ending: then it never returns. So no
/// child starts behind the shutdown's back, and no stopped one is blamed.
void unlessEnding(llvm::function_ref<void()> Work);
llvm::Error tryUnlessEnding(llvm::function_ref<llvm::Error()> Work);

/// The same, for \p Start, which returns the ID of the process that it made.
void startChild(llvm::function_ref<int()> Start);

/// Something that a signal is handed to, and that is waited for, before the
/// processes that are left are stopped.
class SignalRelay {
public:
  virtual ~SignalRelay() = default;
  virtual void pass(int Signal) = 0;
  virtual bool hasEnded(int Signal) = 0;
  /// The processes that are then to be left alone.
  virtual std::vector<int> listSpared() const = 0;
};

/// Calls \p Make as unlessEnding does, and keeps what it gives; that may be
/// null.
void setSignalRelay(llvm::function_ref<SignalRelay *()> Make);

} // namespace passport

#endif // PASSPORT_PROCESS_SHUTDOWN_H
