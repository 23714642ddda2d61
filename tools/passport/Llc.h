// Runs llc with the plugin, under either pass manager. A process of its own
// keeps a faulty pass from taking the command down with it.

#ifndef PASSPORT_TOOL_LLC_H
#define PASSPORT_TOOL_LLC_H

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/JSON.h"

namespace passport::tool {

/// A temporary file that is removed with this object, or on a signal.
class ScratchFile {
public:
  explicit ScratchFile(llvm::StringRef Suffix = "");
  ScratchFile(const ScratchFile &) = delete;
  ScratchFile &operator=(const ScratchFile &) = delete;
  ~ScratchFile();

  std::string getPath() const { return std::string(Path); }
  std::string read() const;
  void write(llvm::StringRef Bytes) const;
  /// Its lines of JSON.
  std::vector<llvm::json::Object> readRecords() const;

private:
  llvm::SmallString<64> Path;
};

struct Output {
  int Status = 0;
  std::string Out, Errors;
};

llvm::Expected<Output> execute(llvm::ArrayRef<std::string> Command);

enum class Manager { Legacy, New };

struct Llc {
  /// The folder of LLVM's tools.
  std::string Tools;
  /// This command, and Passport's plugin.
  std::string Self, Passport;
  /// Other people's plugins, and the flags after "--".
  std::vector<std::string> Plugins, Flags;

  bool hasFlag(llvm::StringRef Name) const;

  /// Fails if llc does, or if the other manager ran. \p Extra follows Flags.
  llvm::Expected<Output> run(Manager Under, llvm::StringRef Input,
                             llvm::ArrayRef<std::string> Extra = {}) const;

  /// What -passport-plan writes for these flags and an empty module.
  llvm::Expected<llvm::json::Object>
  getPlan(llvm::ArrayRef<std::string> Extra = {}) const;
};

/// The fields of the plugin's own records, which are known to be there.
inline llvm::StringRef textOf(const llvm::json::Object &Record,
                              llvm::StringRef Key) {
  return Record.getString(Key).value_or("");
}

} // namespace passport::tool

#endif // PASSPORT_TOOL_LLC_H
