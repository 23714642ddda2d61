// Runs llc with the plugin, under either pass manager. A process of its own
// keeps a faulty pass from taking the command down with it.

#ifndef PASSPORT_PROCESS_LLC_H
#define PASSPORT_PROCESS_LLC_H

#include "Process/Process.h"

namespace passport::tool {

enum class Manager { Legacy, New };

/// As in "the new pass manager".
llvm::StringRef describe(Manager Which);
/// Whether llc said that this manager ran.
bool hasRun(Manager Which, const Output &Result);

struct Llc {
  /// The folder of LLVM's tools.
  std::string Tools;
  /// This command, and Passport's plugin.
  std::string Self, Passport;
  /// Other people's plugins, and the flags after "--".
  std::vector<std::string> Plugins, Flags;
  /// The words that started this command.
  std::vector<std::string> Command = {};

  bool hasFlag(llvm::StringRef Name) const;

  /// With no input, llc reads an empty module. \p Extra follows Flags.
  std::vector<std::string> getCommand(Manager Under, llvm::StringRef Input,
                                      llvm::ArrayRef<std::string> Extra) const;

  /// Fails if llc does, or if the other manager ran.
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

#endif // PASSPORT_PROCESS_LLC_H
