#include "Process/Process.h"
#include "Process/Shutdown.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Program.h"
#include <csignal>
#include <sys/wait.h>

using namespace llvm;
using namespace passport;

bool Output::crashed() const {
  return !TimedOut &&
         (Status < 0 ||
          (Status && StringRef(Errors).contains("PLEASE submit a bug report")));
}

std::string Output::getHeadline() const {
  SmallVector<StringRef> Lines;
  StringRef(Errors).split(Lines, '\n', /*MaxSplit=*/-1, /*KeepEmpty=*/false);
  for (StringRef Line : Lines)
    if ((Line.contains_insensitive("error") && !Line.starts_with(" #") &&
         !Line.starts_with("#") && !Line.contains("Program arguments")) ||
        Line.contains("Unknown command"))
      return Line.str();
  for (StringRef Line : reverse(Lines))
    if (size_t At = Line.find("Running pass"); At != StringRef::npos)
      return "crashed: " + Line.substr(At).str();
  if (StringRef(Errors).starts_with("PLEASE submit a bug report"))
    return "crashed outside any pass";
  return Lines.empty() ? "no message" : Lines.front().str();
}

Expected<Output> passport::execute(ArrayRef<std::string> Command,
                                   unsigned Seconds) {
  // LLVM's own limit is an alarm, which threads cannot share.
  if (Seconds && sys::fs::can_execute(Command.front())) {
    std::vector<std::string> Limited = {
        "/usr/bin/timeout", "--foreground", "--kill-after=5",
        std::to_string(Seconds), makeAbsolute(Command.front())};
    append_range(Limited, Command.drop_front());
    Expected<Output> Result = execute(Limited);
    if (Result)
      Result->TimedOut =
          Result->Status == 124 || Result->Status == 128 + SIGKILL;
    return Result;
  }

  ScratchFile Out, Errors;
  std::string Paths[] = {Out.getPath(), Errors.getPath()};
  std::string Why;
  bool CouldNotStart = false;
  sys::ProcessInfo Child;
  startChild([&] {
    Child = sys::ExecuteNoWait(Command.front(), SmallVector<StringRef>(Command),
                               /*Env=*/std::nullopt,
                               {StringRef(), Paths[0], Paths[1]},
                               /*MemoryLimit=*/0, &Why, &CouldNotStart);
    return Child.Pid;
  });
  if (CouldNotStart)
    return createStringError("cannot run " + quote(Command.front()) + ": " +
                             Why);
  int Status = sys::Wait(Child, /*SecondsToWait=*/std::nullopt).ReturnCode;
  unlessEnding([] {});

  Output Result{Status, Out.read(), Errors.read()};
  // With no room, the program may have failed to say even that.
  for (const ScratchFile *File : {&Out, &Errors})
    if (Error E = Status ? File->checkRoom() : Error::success())
      return E;
  return Result;
}

Expected<int>
passport::executeInView(ArrayRef<std::string> Command,
                        const std::map<std::string, std::string> &Variables) {
  // Env finds the program, and runs a script that has no "#!" line.
  std::vector<std::string> Line = {"/usr/bin/env", "--"};
  for (const auto &[Name, Value] : Variables)
    Line.push_back((Name + Twine('=') + Value).str());
  append_range(Line, Command);
  std::string Why;
  sys::ProcessInfo Child;
  startChild([&] {
    Child =
        sys::ExecuteNoWait(Line.front(), to_vector_of<StringRef>(Line),
                           /*Env=*/std::nullopt, {}, /*MemoryLimit=*/0, &Why);
    return Child.Pid;
  });
  if (Child.Pid == sys::ProcessInfo::InvalidPid)
    return createStringError("cannot run " + quote(Command.front()) + ": " +
                             Why);
  // LLVM's Wait tells neither the signal, nor 126 from 127.
  int Status = 0;
  if (sys::RetryAfterSignal(-1, waitpid, Child.Pid, &Status, 0) < 0)
    return errorCodeToError(errnoAsErrorCode());
  unlessEnding([] {});
  return WIFEXITED(Status) ? WEXITSTATUS(Status) : 128 + WTERMSIG(Status);
}
