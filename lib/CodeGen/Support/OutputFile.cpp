#include "Support/OutputFile.h"
#include "Support/Diagnostics.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;
using namespace passport;

static Error cannotWrite(StringRef Path, std::error_code EC) {
  return createStringError("cannot write " + quote(Path) + ": " + EC.message());
}

Error passport::startOutput(StringRef Path, StringRef Header) {
  if (sys::fs::is_directory(Path))
    return cannotWrite(Path, make_error_code(std::errc::is_a_directory));
  if (Path == "-" || (sys::fs::exists(Path) && !sys::fs::is_regular_file(Path)))
    return Error::success();
  // The new file is renamed into place, which must not replace a link.
  SmallString<128> Target;
  if (sys::fs::real_path(Path, Target))
    Target = Path;
  if (Error E = writeToOutput(Target, [&](raw_ostream &OS) {
        OS << Header;
        OS.flush();
        return Error::success();
      }))
    return cannotWrite(Path, errorToErrorCode(std::move(E)));
  return Error::success();
}

Error passport::appendOutput(StringRef Path, StringRef Header,
                             StringRef Records) {
  uint64_t Size = 0;
  bool IsFile = Path != "-" && sys::fs::is_regular_file(Path) &&
                !sys::fs::file_size(Path, Size);
  std::error_code EC;
  raw_fd_ostream OS(Path, EC, sys::fs::OF_Append);
  if (EC)
    return cannotWrite(Path, EC);
  OS.SetUnbuffered();
  if (Size == 0)
    OS << (Header + Records).str();
  else
    OS << Records;
  EC = OS.error();
  if (!EC)
    return Error::success();

  OS.clear_error();
  int FD = -1;
  if (IsFile &&
      !sys::fs::openFileForWrite(Path, FD, sys::fs::CD_OpenExisting)) {
    (void)sys::fs::resize_file(FD, Size);
    (void)sys::fs::closeFile(FD);
  }
  return cannotWrite(Path, EC);
}

Error passport::appendRecord(StringRef Path, json::Object Record) {
  Record["version"] = 1;
  std::string Line;
  raw_string_ostream(Line) << json::Value(std::move(Record)) << '\n';
  return appendOutput(Path, "", Line);
}
