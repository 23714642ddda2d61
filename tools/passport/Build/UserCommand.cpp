#include "Build/UserCommand.h"
#include "Process/Descendants.h"
#include "Process/Shutdown.h"
#include "Support/Diagnostics.h"
#include "absl/time/clock.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/Program.h"
#include <csignal>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;
using namespace passport;

/// How long a part of the command may go on tidying once the command has ended.
constexpr absl::Duration Grace = absl::Seconds(10);

/// Answers whether it has had each signal that it is asked about, until 0.
[[noreturn]] static void beWitness(int Socket, pid_t Command) {
  for (char Signal = 0; read(Socket, &Signal, 1) == 1;) {
    if (!Signal)
      _exit(0);
    sigset_t One;
    sigemptyset(&One);
    sigaddset(&One, Signal);
    // timeout(1) signals its child, and just afterwards the group.
    timespec Moment = {0, 100'000'000};
    bool Has = sigtimedwait(&One, nullptr, &Moment) == Signal;
    send(Socket, &Has, 1, MSG_NOSIGNAL);
  }
  kill(Command, SIGKILL);
  _exit(0);
}

namespace {

class RunningCommand final : public SignalRelay {
public:
  Error start(ArrayRef<std::string> Line);
  Expected<int> wait();
  void pass(int Signal) override;
  bool hasEnded(int Signal) override;
  std::vector<pid_t> listSpared() const override;

private:
  Error startWitness();

  pid_t Top = 0, Witness = 0;
  int Socket = -1;
  /// Whether the command alone has had the signal.
  bool OwesSignal = false;
  /// The processes that are no part of the command.
  std::vector<pid_t> Others;
  absl::Time Deadline = absl::InfiniteFuture();
};

} // namespace

Error RunningCommand::startWitness() {
  int Ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, Ends))
    return errorCodeToError(errnoAsErrorCode());
  sigset_t All, Old;
  sigfillset(&All);
  pthread_sigmask(SIG_SETMASK, &All, &Old);
  Witness = fork();
  if (Witness == 0) {
    close(Ends[0]);
    beWitness(Ends[1], Top);
  }
  std::error_code EC = Witness < 0 ? errnoAsErrorCode() : std::error_code();
  pthread_sigmask(SIG_SETMASK, &Old, nullptr);
  close(Ends[1]);
  Socket = Ends[0];
  Others.push_back(Witness);
  return errorCodeToError(EC);
}

Error RunningCommand::start(ArrayRef<std::string> Line) {
  for (const Descendant &D : listDescendants())
    Others.push_back(D.ID);
  // What outlives its parent then stays in sight.
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  std::string Why;
  Top = sys::ExecuteNoWait(Line.front(), to_vector_of<StringRef>(Line),
                           /*Env=*/std::nullopt, {}, /*MemoryLimit=*/0, &Why)
            .Pid;
  if (Top == sys::ProcessInfo::InvalidPid)
    return createStringError(Why);
  return startWitness();
}

Expected<int> RunningCommand::wait() {
  // LLVM's Wait tells neither the signal, nor 126 from 127. Orphans end here
  // too.
  int Status = 0;
  for (pid_t Ended = 0; Ended != Top;)
    if (Ended = sys::RetryAfterSignal(-1, waitpid, -1, &Status, 0); Ended < 0)
      return errorCodeToError(errnoAsErrorCode());
  unlessEnding([&] {
    prctl(PR_SET_CHILD_SUBREAPER, 0);
    send(Socket, "", 1, MSG_NOSIGNAL);
    waitpid(Witness, nullptr, 0);
    close(Socket);
    Socket = -1;
  });
  return WIFEXITED(Status) ? WEXITSTATUS(Status) : 128 + WTERMSIG(Status);
}

void RunningCommand::pass(int Signal) {
  char Number = char(Signal);
  bool WentToGroup = false;
  if (send(Socket, &Number, 1, MSG_NOSIGNAL) == 1 &&
      read(Socket, &WentToGroup, 1) == 1 && WentToGroup)
    return;
  kill(Top, Signal);
  OwesSignal = true;
}

bool RunningCommand::hasEnded(int Signal) {
  std::vector<Descendant> Left = listDescendants(Others);
  erase_if(Left, [](const Descendant &D) { return D.IsZombie; });
  if (any_of(Left, [&](const Descendant &D) { return D.ID == Top; }))
    return false;
  Deadline = std::min(Deadline, absl::Now() + Grace);
  // A server that has left the session is meant to outlive the command.
  erase_if(Left, [](const Descendant &D) { return D.Session != getsid(0); });
  // The command has had its chance to pass it on.
  if (std::exchange(OwesSignal, false))
    for (const Descendant &D : Left)
      kill(D.ID, Signal);
  if (absl::Now() < Deadline && any_of(Left, [&](const Descendant &D) {
        return D.Parent == getpid() && !D.ignores(Signal);
      }))
    return false;
  send(Socket, "", 1, MSG_NOSIGNAL);
  return true;
}

std::vector<pid_t> RunningCommand::listSpared() const {
  std::vector<pid_t> Spared = Others;
  erase(Spared, Witness);
  for (const Descendant &D : listDescendants(Others))
    if (D.Session != getsid(0))
      Spared.push_back(D.ID);
  return Spared;
}

Expected<int>
passport::executeInView(ArrayRef<std::string> Command,
                        const std::map<std::string, std::string> &Variables) {
  // Env finds the program, and runs a script that has no "#!" line.
  std::vector<std::string> Line = {"/usr/bin/env", "--"};
  for (const auto &[Name, Value] : Variables)
    Line.push_back((Name + Twine('=') + Value).str());
  append_range(Line, Command);

  RunningCommand Running;
  Error Failure = Error::success();
  setSignalRelay([&]() -> SignalRelay * {
    Failure = joinErrors(std::move(Failure), Running.start(Line));
    return Failure ? nullptr : &Running;
  });
  if (Failure)
    return createStringError("cannot run " + quote(Command.front()) + ": " +
                             toString(std::move(Failure)));
  Expected<int> Status = Running.wait();
  setSignalRelay([] { return nullptr; });
  return Status;
}
