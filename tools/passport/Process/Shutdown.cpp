#include "Process/Shutdown.h"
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

constexpr int EndingSignals[] = {SIGHUP, SIGINT, SIGTERM};

namespace {
/// A signal handler takes no argument, so this is the process's.
struct Ending {
  std::atomic<int> Signal = 0;
  sem_t Wake;
  /// Whoever ends the process takes this, and keeps it.
  std::mutex Lock;
  absl::btree_set<pid_t> Started;
  std::vector<std::string> Folders;
};
} // namespace

static Ending &getEnding() {
  static Ending &State = *new Ending;
  return State;
}

static std::vector<pid_t> listChildren(ArrayRef<pid_t> Spared) {
  std::vector<pid_t> Children;
  std::error_code EC;
  for (sys::fs::directory_iterator Entry("/proc", EC), End; !EC && Entry != End;
       Entry.increment(EC)) {
    pid_t Process = 0, Parent = 0;
    if (!to_integer(sys::path::filename(Entry->path()), Process, 10))
      continue;
    // As in "12 (name) S 7 ...".
    if (auto Status = MemoryBuffer::getFileAsStream(Entry->path() + "/stat");
        Status &&
        to_integer((*Status)
                       ->getBuffer()
                       .rsplit(") ")
                       .second.substr(2)
                       .split(' ')
                       .first,
                   Parent, 10) &&
        Parent == getpid() && !is_contained(Spared, Process))
      Children.push_back(Process);
  }
  return Children;
}

static void cleanUp() {
  // A shell may have left children of its own, such as a reader of our output.
  std::vector<pid_t> Spared = listChildren({});
  erase_if(Spared,
           [](pid_t Child) { return getEnding().Started.contains(Child); });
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

void passport::startChild(function_ref<int()> Start) {
  unlessEnding([&] { getEnding().Started.insert(Start()); });
}
