#include "Support/Files.h"
#include "Support/Diagnostics.h"
#include "Support/JSON.h"
#include "Support/OutputFile.h"
#include "llvm/Support/Path.h"

using namespace llvm;

constexpr uint64_t MaxFileSize = 1 << 30;

Error passport::fileError(StringRef Path, const Twine &Why) {
  return createStringError(quote(Path) + ": " + Why);
}

Error passport::fileError(StringRef Path, std::error_code EC) {
  return EC ? fileError(Path, EC.message()) : Error::success();
}

Error passport::fileError(StringRef Path, Error E) {
  return handleErrors(std::move(E), [&](const ErrorInfoBase &Cause) {
    return createStringError(Cause.convertToErrorCode(),
                             quote(Path) + ": " + Cause.message());
  });
}

std::string passport::makeAbsolute(StringRef Path, StringRef Base) {
  SmallString<128> Full(sys::path::is_absolute(Path) ? "" : Base);
  sys::path::append(Full, Path);
  (void)sys::fs::make_absolute(Full);
  sys::path::remove_dots(Full);
  return std::string(Full);
}

std::string passport::resolvePath(const Twine &Path) {
  SmallString<128> Real;
  if (!sys::fs::real_path(Path, Real))
    return std::string(Real);
  std::string Full = makeAbsolute(Path.str());
  StringRef Folder = sys::path::parent_path(Full);
  return Folder.empty()
             ? Full
             : makeAbsolute(sys::path::filename(Full), resolvePath(Folder));
}

Error passport::checkFile(StringRef Path) {
  bool Regular = false;
  if (std::error_code EC = sys::fs::is_regular_file(Path, Regular))
    return fileError(Path, EC);
  return Regular ? Error::success() : fileError(Path, "not a regular file");
}

Expected<std::string> passport::readFile(StringRef Path) {
  Expected<std::unique_ptr<MemoryBuffer>> File = readInput(Path, MaxFileSize);
  if (!File)
    return fileError(Path, File.takeError());
  return (*File)->getBuffer().str();
}

StringRef passport::dropByteOrderMark(StringRef Text) {
  Text.consume_front("\xEF\xBB\xBF");
  return Text;
}

Expected<std::string> passport::readText(StringRef Path) {
  Expected<std::string> Text = readFile(Path);
  if (Text)
    Text->erase(0, Text->size() - dropByteOrderMark(*Text).size());
  return Text;
}

Expected<json::Value> passport::readJSON(StringRef Path) {
  Expected<std::string> Text = readText(Path);
  if (!Text)
    return Text.takeError();
  if (Text->empty())
    return fileError(Path, "the file is empty");
  Expected<json::Value> Value = parseJSON(*Text);
  if (!Value)
    return fileError(Path, Value.takeError());
  return Value;
}

Error passport::checkWritable(StringRef Path) {
  if (Path.empty())
    return createStringError("an output needs a file name");
  if (sys::fs::exists(Path) && !sys::fs::is_regular_file(Path))
    return fileError(Path, sys::fs::is_directory(Path)
                               ? "it is a folder"
                               : "it is not a regular file");
  return fileError(Path, checkReplaceable(Path));
}

Error passport::writeFile(StringRef Path, StringRef Bytes) {
  return fileError(Path, replaceFile(Path, Bytes));
}
