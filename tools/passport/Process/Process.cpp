#include "Process/Process.h"
#include "Support/Diagnostics.h"
#include "Support/OutputFile.h"
#include "absl/time/clock.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Signals.h"
#include "llvm/Support/ThreadPool.h"

using namespace llvm;
using namespace passport;

/// No subcommand can do anything without its scratch files.
static const ExitOnError OrQuit("passport: error: temporary file: ",
                                /*DefaultErrorExitCode=*/2);

ScratchFile::ScratchFile(StringRef Suffix) {
  OrQuit(
      errorCodeToError(sys::fs::createTemporaryFile("passport", Suffix, Path)));
  sys::RemoveFileOnSignal(Path);
}

ScratchFile::~ScratchFile() {
  (void)sys::fs::remove(Path);
  sys::DontRemoveFileOnSignal(Path);
}

std::string ScratchFile::read() const {
  return OrQuit(errorOrToExpected(MemoryBuffer::getFile(Path)))
      ->getBuffer()
      .str();
}

void ScratchFile::write(StringRef Bytes) const {
  OrQuit(replaceFile(Path, Bytes));
}

std::vector<json::Object> ScratchFile::readRecords() const {
  std::vector<json::Object> Records;
  std::string Text = read();
  for (StringRef Line : split(Text, '\n'))
    if (!Line.empty())
      Records.push_back(std::move(*OrQuit(json::parse(Line)).getAsObject()));
  return Records;
}

std::string Output::getHeadline() const {
  SmallVector<StringRef> Lines;
  StringRef(Errors).split(Lines, '\n', /*MaxSplit=*/-1, /*KeepEmpty=*/false);
  for (StringRef Line : Lines)
    if (Line.contains_insensitive("error") || Line.contains("Unknown command"))
      return Line.str();
  for (StringRef Line : reverse(Lines))
    if (size_t At = Line.find("Running pass"); At != StringRef::npos)
      return "crashed: " + Line.substr(At).str();
  return Lines.empty() ? "no message" : Lines.front().str();
}

Expected<Output> passport::execute(ArrayRef<std::string> Command) {
  ScratchFile Out, Errors;
  std::string Paths[] = {Out.getPath(), Errors.getPath()};
  std::string Why;
  bool CouldNotStart = false;
  int Status = sys::ExecuteAndWait(
      Command.front(), SmallVector<StringRef>(Command), /*Env=*/std::nullopt,
      {StringRef(), Paths[0], Paths[1]}, /*SecondsToWait=*/0,
      /*MemoryLimit=*/0, &Why, &CouldNotStart);
  if (CouldNotStart)
    return createStringError("cannot run " + quote(Command.front()) + ": " +
                             Why);
  return Output{Status, Out.read(), Errors.read()};
}

Error passport::runInParallel(StringRef Label, size_t Count, unsigned Jobs,
                              function_ref<Error(size_t)> Task) {
  bool ShowProgress = errs().is_displayed();
  std::mutex Lock;
  std::atomic<size_t> FirstFailed = Count;
  std::string Why;
  size_t Done = 0;
  absl::Time Start = absl::Now();

  DefaultThreadPool Pool(hardware_concurrency(Jobs));
  for (size_t I = 0; I != Count; ++I)
    Pool.async([&, I] {
      if (I > FirstFailed)
        return;
      Error E = Task(I);
      std::scoped_lock Guard(Lock);
      if (E && I < FirstFailed) {
        FirstFailed = I;
        Why = toString(std::move(E));
      } else {
        consumeError(std::move(E));
      }
      ++Done;
      if (ShowProgress)
        errs() << '\r' << Label << ' ' << Done << '/' << Count << ", "
               << describeTime((absl::Now() - Start) / Done * (Count - Done))
               << " left\033[K";
    });
  Pool.wait();
  if (ShowProgress)
    errs() << "\r\033[K";
  return FirstFailed == Count ? Error::success() : createStringError(Why);
}

std::string passport::describeTime(absl::Duration Time) {
  return absl::FormatDuration(absl::Ceil(
      Time, Time < absl::Minutes(2) ? absl::Seconds(1) : absl::Minutes(1)));
}
