#include "Support/WriteAll.h"
#include "llvm/Support/raw_ostream.h"
#include <csignal>

using namespace llvm;

std::error_code passport::writeAll(int FD, StringRef Bytes) {
  sigset_t Raised, Before;
  sigemptyset(&Raised);
  sigaddset(&Raised, SIGPIPE);
  sigaddset(&Raised, SIGXFSZ);
  pthread_sigmask(SIG_BLOCK, &Raised, &Before);

  raw_fd_ostream OS(FD, /*shouldClose=*/false, /*unbuffered=*/true);
  OS << Bytes;
  std::error_code EC = OS.error();
  OS.clear_error();

  const timespec Now = {};
  if (EC)
    sigtimedwait(&Raised, nullptr, &Now);
  pthread_sigmask(SIG_SETMASK, &Before, nullptr);
  return EC;
}
