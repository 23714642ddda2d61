#include "Process/Crashes.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
using namespace passport;

constexpr std::errc Crashed = std::errc::state_not_recoverable;

Error passport::compilerError(const Output &Result, const Twine &Why) {
  // Clang gives LLVM's fatal errors, such as "Cannot select", no stack dump.
  if (Result.crashed() ||
      StringRef(Result.Errors).contains("fatal error: error in backend"))
    return createStringError(std::make_error_code(Crashed), Why);
  return createStringError(Why);
}

Error Crashes::skip(Error E) {
  return handleErrors(std::move(E), [&](std::unique_ptr<StringError> Failure) {
    if (Failure->convertToErrorCode() != Crashed)
      return Error(std::move(Failure));
    std::scoped_lock Guard(Lock);
    Messages.insert(Failure->message());
    return Error(Error::success());
  });
}

Error Crashes::report(size_t Attempts) const {
  if (any() && Messages.size() == Attempts)
    return createStringError(*Messages.begin());
  for (const std::string &Message : Messages)
    WithColor::warning(errs(), "passport")
        << "skipped a module that crashes the compiler: " << Message << '\n';
  return Error::success();
}
