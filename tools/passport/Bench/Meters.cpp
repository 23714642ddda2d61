#include "Bench/Meters.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Program.h"
#include <sys/resource.h>

using namespace llvm;
using namespace passport;
using namespace passport::bench;

Expected<std::string> bench::findMeter(StringRef Name) {
  if (ErrorOr<std::string> Path = sys::findProgramByName(Name))
    return *Path;
  return createStringError("'" + Name +
                           "' is not on PATH; install the package " + Name);
}

std::vector<std::string> bench::enter(StringRef Folder) {
  return {"/usr/bin/env", "-C", Folder.str()};
}

std::string bench::describeFailure(const Output &Failed) {
  std::string How =
      Failed.Status < 0 ? "it crashed" : "exit code " + itostr(Failed.Status);
  return Failed.Errors.empty() ? How : How + ": " + Failed.getHeadline();
}

Expected<Output> bench::succeed(ArrayRef<std::string> Command) {
  Expected<Output> Result = execute(Command);
  if (Result && Result->Status)
    return createStringError(describeFailure(*Result));
  return Result;
}

/// The words after \p Label, on the line of cachegrind's file that it starts.
static SmallVector<StringRef> findLine(StringRef Report, StringRef Label) {
  SmallVector<StringRef> Words;
  for (StringRef Line : split(Report, '\n'))
    if (Line.consume_front(Label))
      SplitString(Line, Words);
  return Words;
}

Expected<Counts> bench::count(ArrayRef<std::string> Command, bool WithAccesses,
                              StringRef Folder) {
  ScratchFile File;
  std::vector<std::string> Words = enter(Folder);
  if (Error E = findMeter("valgrind").moveInto(Words.emplace_back()))
    return E;
  append_values(Words, "--tool=cachegrind", "--quiet", "--vgdb=no",
                WithAccesses ? "--cache-sim=yes" : "--cache-sim=no",
                "--cachegrind-out-file=" + File.getPath());
  append_range(Words, Command);
  if (Error E = succeed(Words).takeError())
    return createStringError("under cachegrind: " + toString(std::move(E)));

  std::string Report = File.read();
  Counts Total;
  for (auto [Event, Text] :
       zip(findLine(Report, "events:"), findLine(Report, "summary:"))) {
    uint64_t Value = 0;
    to_integer(Text, Value, 10);
    if (Event == "Ir")
      Total.Instructions = Value;
    else if (Event == "Dr" || Event == "Dw")
      Total.Accesses += Value;
  }
  if (!Total.Instructions || (WithAccesses && !Total.Accesses))
    return createStringError("cachegrind gave no count");
  return Total;
}

Expected<uint64_t> bench::measurePeakKiB(ArrayRef<std::string> Command) {
  // Not wait4 from here: a child's peak starts at the size of its parent.
  ScratchFile File;
  std::vector<std::string> Words;
  if (Error E = findMeter("time").moveInto(Words.emplace_back()))
    return E;
  append_values(Words, "--format=%M", "--output=" + File.getPath());
  append_range(Words, Command);
  if (Error E = succeed(Words).takeError())
    return E;
  uint64_t Peak = 0;
  if (!to_integer(StringRef(File.read()).trim(), Peak, 10) || !Peak)
    return createStringError("GNU time gave no peak memory");
  return Peak;
}

static absl::Duration getChildrenTime() {
  rusage Usage{};
  getrusage(RUSAGE_CHILDREN, &Usage);
  return absl::DurationFromTimeval(Usage.ru_utime) +
         absl::DurationFromTimeval(Usage.ru_stime);
}

Expected<double> bench::measureCPUSeconds(function_ref<Error()> Work) {
  absl::Duration Before = getChildrenTime();
  if (Error E = Work())
    return E;
  return absl::ToDoubleSeconds(getChildrenTime() - Before);
}
