#include "Process/ScratchFile.h"
#include "Process/Shutdown.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "Support/JSON.h"
#include "Support/OutputFile.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Signals.h"
#include <unistd.h>

using namespace llvm;
using namespace passport;

static SmallString<128> getFolder() {
  SmallString<128> Folder;
  sys::path::system_temp_directory(/*ErasedOnReboot=*/true, Folder);
  return Folder;
}

static Error blameFolder(std::error_code EC) {
  if (!EC)
    return Error::success();
  SmallString<128> Real;
  if (sys::fs::real_path(getFolder(), Real))
    Real = getFolder();
  return createStringError(
      "cannot use the temporary folder " + quote(Real) + ": " + EC.message() +
      (EC == std::errc::file_too_large ? "; raise 'ulimit -f'"
                                       : "; set TMPDIR to another"));
}

static void orQuit(std::error_code EC) {
  if (EC)
    quit(blameFolder(EC));
}

void passport::hidePercentInTemporaryFolder() {
  int FD = -1;
  if (is_contained(getFolder(), '%') &&
      !sys::fs::openFileForRead(getFolder(), FD))
    setenv("TMPDIR", formatv("/proc/{0}/fd/{1}", getpid(), FD).str().c_str(),
           /*replace=*/1);
}

ScratchFile::ScratchFile(StringRef Suffix) {
  orQuit(sys::fs::createTemporaryFile("passport", Suffix, Path));
  sys::RemoveFileOnSignal(Path);
}

ScratchFile::~ScratchFile() {
  (void)sys::fs::remove(Path);
  sys::DontRemoveFileOnSignal(Path);
}

std::string ScratchFile::read() const {
  ErrorOr<std::unique_ptr<MemoryBuffer>> File = MemoryBuffer::getFile(Path);
  orQuit(File.getError());
  return (*File)->getBuffer().str();
}

void ScratchFile::write(StringRef Bytes) const {
  orQuit(errorToErrorCode(replaceFile(Path, Bytes)));
}

Error ScratchFile::checkRoom() const {
  int FD = -1;
  std::error_code EC = sys::fs::openFileForWrite(
      Path, FD, sys::fs::CD_OpenAlways, sys::fs::OF_Append);
  if (!EC) {
    EC = writeAll(FD, "\n");
    (void)sys::fs::closeFile(FD);
  }
  return blameFolder(EC);
}

Expected<std::vector<json::Object>> ScratchFile::readRecords() const {
  std::vector<json::Object> Records;
  std::string Text = read();
  for (StringRef Line : split(Text, '\n')) {
    if (Line.empty())
      continue;
    std::optional<json::Value> Value = expectedToOptional(parseJSON(Line));
    if (!Value || !Value->getAsObject())
      return createStringError("the plugin's report is damaged");
    Records.push_back(std::move(*Value->getAsObject()));
  }
  return Records;
}

Expected<json::Object> ScratchFile::readLastRecord() const {
  Expected<std::vector<json::Object>> Records = readRecords();
  if (!Records)
    return Records.takeError();
  if (Records->empty())
    return createStringError("the plugin's report is empty");
  return std::move(Records->back());
}

static std::error_code makeEmptyFolder(StringRef Path) {
  std::error_code EC = sys::fs::create_directories(Path);
  if (!EC &&
      sys::fs::directory_iterator(Path, EC) != sys::fs::directory_iterator())
    return std::make_error_code(std::errc::directory_not_empty);
  return EC;
}

Expected<std::unique_ptr<WorkFolder>> WorkFolder::open(StringRef Keep) {
  SmallString<128> Root(Keep);
  if (std::error_code EC =
          Keep.empty() ? sys::fs::createUniqueDirectory("passport", Root)
                       : makeEmptyFolder(Keep))
    return fileError(Root, EC);
  if (Keep.empty())
    removeOnShutdown(makeAbsolute(Root));
  return std::unique_ptr<WorkFolder>(
      new WorkFolder(makeAbsolute(Root), Keep.empty()));
}

WorkFolder::~WorkFolder() {
  if (Temporary)
    (void)sys::fs::remove_directories(Root);
}
