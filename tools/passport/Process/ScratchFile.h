#ifndef PASSPORT_PROCESS_SCRATCHFILE_H
#define PASSPORT_PROCESS_SCRATCHFILE_H

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/JSON.h"

namespace passport {

/// A temporary file that is removed with this object, or on a signal. No
/// subcommand can work without these, so the command ends if one cannot be
/// made, written or read.
class ScratchFile {
public:
  explicit ScratchFile(llvm::StringRef Suffix = "");
  ScratchFile(const ScratchFile &) = delete;
  ScratchFile &operator=(const ScratchFile &) = delete;
  ~ScratchFile();

  std::string getPath() const { return std::string(Path); }
  std::string read() const;
  void write(llvm::StringRef Bytes) const;
  /// Fails if it cannot grow, which it does by a byte.
  llvm::Error checkRoom() const;

  /// The lines of JSON that the plugin wrote.
  llvm::Expected<std::vector<llvm::json::Object>> readRecords() const;
  /// The last of them. It fails if there is none.
  llvm::Expected<llvm::json::Object> readLastRecord() const;

private:
  llvm::SmallString<64> Path;
};

/// LLVM, valgrind and the profile runtime each take a "%" in a path for a
/// pattern. If the temporary folder's name has one, this gives it another name,
/// for this process and its children.
void hidePercentInTemporaryFolder();

} // namespace passport

#endif // PASSPORT_PROCESS_SCRATCHFILE_H
