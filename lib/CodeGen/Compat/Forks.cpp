#include "Compat/Forks.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/Signals.h"
#include <csignal>
#include <sys/prctl.h>
#include <sys/single_threaded.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;
using namespace passport;

Error Forks::start(void *Result, size_t Size) {
  if (!__libc_single_threaded)
    return createStringError("this process has threads, and so cannot fork");
  if (Error E = wait(std::max(Width, 1U) - 1))
    return E;
  int Ends[2];
  if (pipe(Ends))
    return errorCodeToError(errnoAsErrorCode());
  pid_t Self = getpid(), Process = fork();
  if (Process == 0) {
    // It must not outlive the parent, however that ends.
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != Self)
      _exit(1);
    // A crash must not remove the parent's output.
    sys::unregisterHandlers();
    Parent = Ends[1];
    return Error::success();
  }
  std::error_code EC = Process < 0 ? errnoAsErrorCode() : std::error_code();
  close(Ends[1]);
  if (EC)
    close(Ends[0]);
  else
    Running.push_back({Process, Ends[0], Result, Size});
  return errorCodeToError(EC);
}

Error Forks::wait(size_t UntilRunning) {
  bool Failed = false;
  for (; Running.size() > UntilRunning; Running.pop_front()) {
    auto [Process, Pipe, Result, Size] = Running.front();
    Failed |=
        sys::RetryAfterSignal(-1, read, Pipe, Result, Size) != ssize_t(Size);
    close(Pipe);
    sys::RetryAfterSignal(-1, waitpid, Process, nullptr, 0);
  }
  return Failed ? createStringError("a copy of the compiler failed")
                : Error::success();
}

void Forks::exit(const void *Result, size_t Size) const {
  _exit(write(Parent, Result, Size) < 0);
}
