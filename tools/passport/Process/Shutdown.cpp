#include "Process/Shutdown.h"
#include "Process/Descendants.h"
#include "absl/container/btree_set.h"
#include "absl/time/clock.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Signals.h"
#include "llvm/Support/WithColor.h"
#include <atomic>
#include <csignal>
#include <mutex>
#include <semaphore.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

using namespace llvm;
using namespace passport;

constexpr int EndingSignals[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};

namespace {
/// A signal handler takes no argument, so this is the process's.
struct Ending {
  std::atomic<int> Signal = 0;
  sem_t Wake;
  /// Whoever ends the process takes this, and keeps it.
  std::mutex Lock;
  absl::btree_set<pid_t> Started;
  std::vector<std::string> Folders;
  SignalRelay *Relay = nullptr;
};
} // namespace

static Ending &getEnding() {
  static Ending &State = *new Ending;
  return State;
}

static std::vector<pid_t> listChildren(ArrayRef<pid_t> Spared) {
  std::vector<pid_t> Children;
  for (const Descendant &D : listDescendants(Spared))
    if (D.Parent == getpid())
      Children.push_back(D.ID);
  return Children;
}

static void relay(Ending &State) {
  State.Relay->pass(State.Signal);
  for (; !State.Relay->hasEnded(State.Signal);
       absl::SleepFor(absl::Milliseconds(20)))
    if (sem_trywait(&State.Wake) == 0)
      State.Relay->pass(State.Signal);
}

static void cleanUp() {
  // A shell may have left children of its own, such as a reader of our output.
  std::vector<pid_t> Spared = listChildren({});
  erase_if(Spared,
           [](pid_t Child) { return getEnding().Started.contains(Child); });
  if (const SignalRelay *Relay = getEnding().Relay)
    Spared = Relay->listSpared();
  // The children of those that end then become ours.
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  absl::Time Deadline = absl::Now() + absl::Seconds(2);
  absl::btree_set<pid_t> Asked;
  for (std::vector<pid_t> Left; !(Left = listChildren(Spared)).empty();
       absl::SleepFor(absl::Milliseconds(5)))
    for (pid_t Child : Left) {
      if (Asked.insert(Child).second || absl::Now() > Deadline)
        kill(Child, absl::Now() > Deadline ? SIGKILL : SIGTERM);
      waitpid(Child, nullptr, WNOHANG);
    }
  sys::RunInterruptHandlers();
  for (const std::string &Folder : getEnding().Folders)
    (void)sys::fs::remove_directories(Folder);
}

std::vector<int> passport::findEndingSignals() {
  std::vector<int> Signals;
  for (int Signal : EndingSignals)
    if (struct sigaction Now;
        !sigaction(Signal, nullptr, &Now) && Now.sa_handler != SIG_IGN)
      Signals.push_back(Signal);
  return Signals;
}

void passport::shutDownOn(ArrayRef<int> Signals) {
  sigset_t TooLarge;
  sigemptyset(&TooLarge);
  sigaddset(&TooLarge, SIGXFSZ);
  pthread_sigmask(SIG_BLOCK, &TooLarge, nullptr);

  Ending &State = getEnding();
  sem_init(&State.Wake, 0, 0);
  std::thread([&State] {
    while (sem_wait(&State.Wake))
      ;
    State.Lock.lock();
    if (State.Relay)
      relay(State);
    cleanUp();
    std::signal(State.Signal, SIG_DFL);
    std::raise(State.Signal);
  }).detach();

  struct sigaction Action = {};
  Action.sa_flags = SA_RESTART;
  for (int Signal : EndingSignals) {
    Action.sa_handler = SIG_IGN;
    if (is_contained(Signals, Signal))
      Action.sa_handler = [](int Raised) {
        getEnding().Signal = Raised;
        sem_post(&getEnding().Wake);
      };
    sigaction(Signal, &Action, nullptr);
  }
}

void passport::removeOnShutdown(std::string Folder) {
  unlessEnding([&] { getEnding().Folders.push_back(std::move(Folder)); });
}

void passport::quit(Error E) {
  unlessEnding([&] {
    outs().flush();
    WithColor::error(errs(), "passport") << toString(std::move(E)) << '\n';
    cleanUp();
    std::_Exit(2);
  });
  llvm_unreachable("the process has ended");
}

void passport::unlessEnding(function_ref<void()> Work) {
  Ending &State = getEnding();
  while (State.Signal)
    pause();
  std::scoped_lock Guard(State.Lock);
  Work();
}

Error passport::tryUnlessEnding(function_ref<Error()> Work) {
  Error Result = Error::success();
  unlessEnding([&] { Result = joinErrors(std::move(Result), Work()); });
  return Result;
}

void passport::startChild(function_ref<int()> Start) {
  unlessEnding([&] { getEnding().Started.insert(Start()); });
}

void passport::setSignalRelay(function_ref<SignalRelay *()> Make) {
  unlessEnding([&] { getEnding().Relay = Make(); });
}
