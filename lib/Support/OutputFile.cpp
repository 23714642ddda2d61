#include "Support/OutputFile.h"
#include "Support/Diagnostics.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"
#include <csignal>
#include <sys/file.h>
#include <unistd.h>

using namespace llvm;
using namespace passport;

static Error cannotWrite(StringRef Path, std::error_code EC) {
  return EC ? createStringError("cannot write " + quote(Path) + ": " +
                                EC.message())
            : Error::success();
}

/// Opens a new file in the folder of \p Target. LLVM's TempFile would take a
/// "%" in that folder's name for a wildcard, and install signal handlers.
static std::error_code createBeside(StringRef Target, int &FD,
                                    SmallString<128> &Path) {
  SmallString<32> Name;
  sys::fs::createUniquePath(".passport-%%%%%%%%%%%%%%%%", Name,
                            /*MakeAbsolute=*/false);
  Path = sys::path::parent_path(Target);
  sys::path::append(Path, Name);
  return sys::fs::openFileForWrite(Path, FD, sys::fs::CD_CreateNew);
}

Error passport::checkReplaceable(StringRef Path) {
  int FD = -1;
  SmallString<128> Beside;
  if (std::error_code EC = createBeside(Path, FD, Beside))
    return errorCodeToError(EC);
  (void)sys::fs::closeFile(FD);
  return errorCodeToError(sys::fs::remove(Beside));
}

Error passport::replaceFile(StringRef Path, StringRef Bytes) {
  // The new file is renamed into place, which must not replace a link.
  SmallString<128> Target, Beside;
  int FD = -1;
  if (sys::fs::is_symlink_file(Path) && !sys::fs::exists(Path) &&
      !sys::fs::openFileForWrite(Path, FD))
    (void)sys::fs::closeFile(FD);
  if (sys::fs::real_path(Path, Target))
    Target = Path;
  if (std::error_code EC = createBeside(Target, FD, Beside))
    return errorCodeToError(EC);
  if (ErrorOr<sys::fs::perms> Mode = sys::fs::getPermissions(Target))
    (void)sys::fs::setPermissions(FD, *Mode);

  std::error_code EC = writeAll(FD, Bytes);
  std::error_code Closed = sys::fs::closeFile(FD);
  if (!EC)
    EC = Closed ? Closed : sys::fs::rename(Beside, Target);
  if (EC)
    (void)sys::fs::remove(Beside);
  return errorCodeToError(EC);
}

Error passport::startOutput(StringRef Path, StringRef Header) {
  if (sys::fs::is_directory(Path))
    return cannotWrite(Path, make_error_code(std::errc::is_a_directory));
  // /dev/stdout may lead to a file that the shell has opened.
  if (Path == "-" || Path.starts_with("/dev/std") ||
      Path.starts_with("/dev/fd/") || Path.starts_with("/proc/") ||
      (sys::fs::exists(Path) && !sys::fs::is_regular_file(Path)))
    return Error::success();
  return cannotWrite(Path, errorToErrorCode(replaceFile(Path, Header)));
}

OutputAppender::~OutputAppender() {
  if (FD != -1)
    (void)sys::fs::closeFile(FD);
}

void OutputAppender::append(StringRef Records) {
  if (Failure || Owner != sys::Process::getProcessId())
    return;
  std::string First = std::exchange(Header, {});
  if (Path == "-") {
    Failure = writeAll(STDOUT_FILENO, (First + Records).str());
    return;
  }
  if (FD == -1)
    Failure = sys::fs::openFileForWrite(Path, FD, sys::fs::CD_OpenAlways,
                                        sys::fs::OF_Append);
  if (Failure)
    return;
  // LLVM's own lock belongs to the process, so it would not keep threads apart.
  (void)flock(FD, LOCK_EX);
  scope_exit Unlock([&] { (void)flock(FD, LOCK_UN); });
  sys::fs::file_status Before;
  Failure = sys::fs::status(FD, Before);
  if (Failure)
    return;
  Failure = writeAll(FD, Before.getSize() ? Records : (First + Records).str());
  if (Failure)
    (void)sys::fs::resize_file(FD, Before.getSize());
}

Error OutputAppender::finish() {
  if (!Header.empty())
    append("");
  return cannotWrite(Path, Failure);
}

Error passport::appendOutput(StringRef Path, StringRef Records) {
  OutputAppender File(Path);
  File.append(Records);
  return File.finish();
}

Error passport::appendRecord(StringRef Path, json::Object Record) {
  Record["version"] = 1;
  std::string Line;
  raw_string_ostream(Line) << json::Value(std::move(Record)) << '\n';
  return appendOutput(Path, Line);
}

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
