#include "Run/Meters.h"
#include "absl/time/time.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Program.h"
#include <sys/resource.h>

using namespace llvm;
using namespace passport;

Expected<std::string> passport::findMeter(StringRef Name) {
  if (ErrorOr<std::string> Path = sys::findProgramByName(Name))
    return *Path;
  return createStringError("'" + Name +
                           "' is not on PATH; install the package " + Name);
}

std::string passport::describeFailure(const Output &Failed) {
  std::string How = Failed.Status == -1 ? "it could not be run"
                    : Failed.Status < 0 ? "it crashed"
                                        : "exit code " + itostr(Failed.Status);
  return Failed.Errors.empty() ? How : How + ": " + Failed.getHeadline();
}

Expected<Output> passport::succeed(ArrayRef<std::string> Command) {
  Expected<Output> Result = execute(Command);
  if (Result && Result->Status)
    return createStringError(describeFailure(*Result));
  return Result;
}

Expected<uint64_t> passport::measurePeakKiB(ArrayRef<std::string> Command) {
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

Expected<double> passport::measureCPUSeconds(function_ref<Error()> Work) {
  absl::Duration Before = getChildrenTime();
  if (Error E = Work())
    return E;
  return absl::ToDoubleSeconds(getChildrenTime() - Before);
}
