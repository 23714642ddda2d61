// Whole files, with errors of one line that start with the file's name.

#ifndef PASSPORT_SUPPORT_FILES_H
#define PASSPORT_SUPPORT_FILES_H

#include "llvm/Support/Error.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/MemoryBuffer.h"

namespace passport {

llvm::Error fileError(llvm::StringRef Path, const llvm::Twine &Why);
/// Success if \p EC is.
llvm::Error fileError(llvm::StringRef Path, std::error_code EC);
llvm::Error fileError(llvm::StringRef Path, llvm::Error E);

/// \p Path from the root, with no "." in it. A relative one starts at \p Base,
/// which itself starts at the current folder.
std::string makeAbsolute(llvm::StringRef Path, llvm::StringRef Base = "");

/// The one name of a file, with no "..", and no symbolic link. The file, and
/// the last of its folders, need not exist.
std::string resolvePath(const llvm::Twine &Path);

/// Fails unless \p Path is a regular file: reading a pipe may never end.
llvm::Error checkFile(llvm::StringRef Path);

llvm::Expected<std::string> readFile(llvm::StringRef Path);
llvm::StringRef dropByteOrderMark(llvm::StringRef Text);
/// The file, less any byte order mark.
llvm::Expected<std::string> readText(llvm::StringRef Path);
llvm::Expected<llvm::json::Value> readJSON(llvm::StringRef Path);

/// So that hours of work do not end in a file that cannot be written.
llvm::Error checkWritable(llvm::StringRef Path);

/// Replaces the file at once, or not at all.
llvm::Error writeFile(llvm::StringRef Path, llvm::StringRef Bytes);

/// Refuses what might never end or not fit. The error does not name the file.
inline llvm::Error checkInput(llvm::StringRef Path, uint64_t MaxSize) {
  llvm::sys::fs::file_status Status;
  if (std::error_code EC = llvm::sys::fs::status(Path, Status))
    return llvm::errorCodeToError(EC);
  if (!llvm::sys::fs::is_regular_file(Status))
    return llvm::createStringError("it is not a regular file");
  if (Status.getSize() > MaxSize)
    return llvm::createStringError("it is over the limit of " +
                                   llvm::Twine(MaxSize >> 20) + " MiB");
  return llvm::Error::success();
}

inline llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>>
readInput(llvm::StringRef Path, uint64_t MaxSize) {
  if (llvm::Error E = checkInput(Path, MaxSize))
    return E;
  return llvm::errorOrToExpected(llvm::MemoryBuffer::getFile(Path));
}

} // namespace passport

#endif // PASSPORT_SUPPORT_FILES_H
