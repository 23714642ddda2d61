#include "Process/OutputLock.h"
#include "Support/Files.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Signals.h"

using namespace llvm;
using namespace passport;
namespace fs = llvm::sys::fs;

Expected<std::unique_ptr<OutputLock>> OutputLock::take(StringRef File) {
  if (Error E = checkWritable(File))
    return E;
  SmallString<128> Path;
  if (fs::real_path(File, Path))
    Path = File;
  Path += ".lock";
  for (;;) {
    int FD = -1;
    if (std::error_code EC = fs::openFileForWrite(Path, FD, fs::CD_OpenAlways))
      return fileError(Path, EC);
    std::error_code EC = fs::tryLockFile(FD);
    // The last holder may have removed the file since it was opened.
    fs::file_status Opened, Named;
    if (!EC && !fs::status(FD, Opened) && !fs::status(Path, Named) &&
        fs::equivalent(Opened, Named)) {
      sys::RemoveFileOnSignal(Path);
      return std::unique_ptr<OutputLock>(new OutputLock(Path, FD));
    }
    (void)fs::closeFile(FD);
    if (EC == std::errc::no_lock_available)
      return fileError(File, "another run of passport has it locked; wait for "
                             "that to end, or name another output");
    if (EC)
      return fileError(Path, EC);
  }
}

OutputLock::~OutputLock() {
  sys::DontRemoveFileOnSignal(Path);
  (void)fs::remove(Path);
  (void)fs::closeFile(FD);
}
