#include "Process/Parallel.h"
#include "absl/synchronization/notification.h"
#include "absl/time/clock.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/ThreadPool.h"
#include <thread>

using namespace llvm;
using namespace passport;

Error passport::runInParallel(StringRef Label, size_t Count, unsigned Jobs,
                              function_ref<Error(size_t)> Task) {
  bool ShowProgress = errs().is_displayed() && !Label.empty();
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

Error passport::runStage(StringRef Label, size_t Count, unsigned Jobs,
                         function_ref<Error(size_t)> Task) {
  if (errs().is_displayed())
    return runInParallel(Label, Count, Jobs, Task);
  // Work that is soon over needs no line.
  static const absl::Time FirstLine = absl::Now() + absl::Seconds(2);
  std::atomic<size_t> Done = 0;
  absl::Notification Ended;
  std::thread Reporter([&] {
    for (absl::Time Next = FirstLine;
         !Ended.WaitForNotificationWithDeadline(Next);
         Next = absl::Now() + absl::Seconds(10))
      errs() << formatv("{0} {1}/{2}\n", Label, Done.load(), Count).str();
  });
  Error Failure = runInParallel(Label, Count, Jobs, [&](size_t I) {
    Error E = Task(I);
    ++Done;
    return E;
  });
  Ended.Notify();
  Reporter.join();
  return Failure;
}

std::string passport::describeTime(absl::Duration Time) {
  return absl::FormatDuration(absl::Ceil(
      Time, Time < absl::Minutes(2) ? absl::Seconds(1) : absl::Minutes(1)));
}
