#include "Process/Process.h"
#include "Process/Shutdown.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "absl/time/clock.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Program.h"
#include <csignal>

using namespace llvm;
using namespace passport;

/// LLVM gives -1 for a program that the loader could not start or bind.
constexpr int EndedBySignal = -2;

bool Output::crashed() const {
  return !TimedOut &&
         (Status == EndedBySignal ||
          (Status && StringRef(Errors).contains("PLEASE submit a bug report")));
}

std::string Output::getHeadline() const {
  SmallVector<StringRef> Lines;
  StringRef(Errors).split(Lines, '\n', /*MaxSplit=*/-1, /*KeepEmpty=*/false);
  for (auto [I, Line] : enumerate(Lines)) {
    if (Line.contains(": Assertion `"))
      return Line.split(": ").second.str();
    if (I && Line.starts_with("UNREACHABLE executed"))
      return (Line + " " + Lines[I - 1]).str();
  }
  for (StringRef Sign : {"error: ", "error", "unknown command"})
    for (StringRef Line : Lines)
      if (Line.contains_insensitive(Sign) && !Line.starts_with(" #") &&
          !Line.starts_with("#") && !Line.contains("Program arguments"))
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
  // LLVM's own limit is an alarm, which threads cannot share. This one leads a
  // process group, so it reaches all that the program starts.
  std::vector<std::string> Line = Command;
  bool IsLimited = Seconds && sys::fs::can_execute(Command.front());
  if (IsLimited) {
    Line.front() = makeAbsolute(Line.front());
    Line.insert(Line.begin(), {"/usr/bin/timeout", "--kill-after=5",
                               std::to_string(Seconds)});
  }
  absl::Time Limit = absl::Now() + absl::Seconds(Seconds);
  ScratchFile Out, Errors;
  std::string Paths[] = {Out.getPath(), Errors.getPath()};
  std::string Why;
  bool CouldNotStart = false;
  sys::ProcessInfo Child;
  startChild([&] {
    Child = sys::ExecuteNoWait(Line.front(), to_vector_of<StringRef>(Line),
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

  bool TimedOut = IsLimited && Status && absl::Now() >= Limit;
  if (TimedOut)
    kill(-Child.Pid, SIGKILL);
  Output Result{Status, Out.read(), Errors.read(), TimedOut};
  // With no room, the program may have failed to say even that.
  for (const ScratchFile *File : {&Out, &Errors})
    if (Error E = Status ? File->checkRoom() : Error::success())
      return E;
  return Result;
}

std::vector<std::string> passport::enter(StringRef Folder) {
  return {"/usr/bin/env", "-C", Folder.str()};
}
