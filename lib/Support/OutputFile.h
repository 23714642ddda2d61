// A file that any number of compilations add to, as in a ThinLTO link. It is
// started once, and each compilation appends whole records under a lock, so
// none is ever mixed with another or left half written.

#ifndef PASSPORT_SUPPORT_OUTPUTFILE_H
#define PASSPORT_SUPPORT_OUTPUTFILE_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Process.h"
#include <system_error>

namespace passport {

/// Writes \p Bytes to \p FD. A closed pipe or a limit on the size of files is
/// an error, and raises no signal in the host.
std::error_code writeAll(int FD, llvm::StringRef Bytes);

/// Replaces the file at once, or not at all. The error does not name it.
llvm::Error replaceFile(llvm::StringRef Path, llvm::StringRef Bytes);

/// Fails where replaceFile could not even start.
llvm::Error checkReplaceable(llvm::StringRef Path);

/// Replaces the file with one that holds only \p Header.
llvm::Error startOutput(llvm::StringRef Path, llvm::StringRef Header);

/// One compilation's hold on such a file. It stays open, as the reader of a
/// pipe would take its closing for the end.
class OutputAppender {
public:
  /// \p Header goes first if the file is a pipe or a device, or has gone since
  /// it was started.
  explicit OutputAppender(llvm::StringRef Path, llvm::StringRef Header = "")
      : Path(Path), Header(Header) {}
  OutputAppender(const OutputAppender &) = delete;
  OutputAppender &operator=(const OutputAppender &) = delete;
  ~OutputAppender();

  /// Does nothing after a failure, or in a forked copy of the process.
  void append(llvm::StringRef Records);
  /// Reports the first failure.
  llvm::Error finish();

  const std::string &getPath() const { return Path; }

private:
  std::string Path, Header;
  llvm::sys::Process::Pid Owner = llvm::sys::Process::getProcessId();
  int FD = -1;
  std::error_code Failure;
};

llvm::Error appendOutput(llvm::StringRef Path, llvm::StringRef Records);

/// Appends \p Record as one line of JSON, with the version of these formats.
llvm::Error appendRecord(llvm::StringRef Path, llvm::json::Object Record);

} // namespace passport

#endif // PASSPORT_SUPPORT_OUTPUTFILE_H
