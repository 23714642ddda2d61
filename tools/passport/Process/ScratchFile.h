#ifndef PASSPORT_PROCESS_SCRATCHFILE_H
#define PASSPORT_PROCESS_SCRATCHFILE_H

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/Error.h"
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

/// The fields of the plugin's own records, which are known to be there.
inline llvm::StringRef textOf(const llvm::json::Object &Record,
                              llvm::StringRef Key) {
  return Record.getString(Key).value_or("");
}

/// LLVM, valgrind and the profile runtime each take a "%" in a path for a
/// pattern. If the temporary folder's name has one, this gives it another name,
/// for this process and its children.
void hidePercentInTemporaryFolder();

/// Holds the files of one experiment or build.
class WorkFolder {
public:
  /// With no \p Keep, it is temporary. A kept folder must start empty, or old
  /// work in it would make tuning look cheap.
  static llvm::Expected<std::unique_ptr<WorkFolder>> open(llvm::StringRef Keep);
  WorkFolder(const WorkFolder &) = delete;
  WorkFolder &operator=(const WorkFolder &) = delete;
  ~WorkFolder();

  /// Both are absolute.
  const std::string &getRoot() const { return Root; }
  std::string getPath(const llvm::Twine &Name) const {
    return (Root + "/" + Name).str();
  }

private:
  WorkFolder(std::string Root, bool Temporary)
      : Root(std::move(Root)), Temporary(Temporary) {}

  std::string Root;
  bool Temporary;
};

} // namespace passport

#endif // PASSPORT_PROCESS_SCRATCHFILE_H
