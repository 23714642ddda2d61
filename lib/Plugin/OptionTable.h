// Every option that asks something of Passport. The plugin registers and reads
// them from this table, and the command consults it about users' flags.

#ifndef PASSPORT_PLUGIN_OPTIONTABLE_H
#define PASSPORT_PLUGIN_OPTIONTABLE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace passport {

struct OptionInfo {
  enum class Kind {
    /// LLVM or the host declares it.
    Foreign,
    Switch,
    Number,
    Text,
    /// It may be repeated, and each value is a list with commas.
    Names,
  };

  enum Trait : unsigned {
    ChoosesManager = 1 << 0,
    /// It is refused under the legacy manager.
    PlacesPasses = 1 << 1,
    /// It sets an advisor, or logs one.
    Advises = 1 << 2,
    /// The code depends on the contents of the file that it names.
    Reads = 1 << 3,
    /// Each module adds to what it names.
    Writes = 1 << 4,
    /// Only llc has it, so PASSPORT_OPTIONS cannot hold it.
    LlcOnly = 1 << 5,
  };

  llvm::StringLiteral Name;
  Kind Is;
  unsigned Traits = 0;
  /// Without help, it is hidden: it serves the passport command.
  llvm::StringLiteral ValueName = "", Help = "";
};

llvm::ArrayRef<OptionInfo> getOptionTable();

/// The name in a word such as "--name=value".
inline llvm::StringRef getOptionName(llvm::StringRef Word) {
  return Word.ltrim('-').split('=').first;
}

/// The option that \p Word gives, with or without dashes and a value; or null.
const OptionInfo *findOption(llvm::StringRef Word);

/// Whether \p Word gives an option that has any of \p Traits.
bool hasTrait(llvm::StringRef Word, unsigned Traits);

constexpr const char *OptionsVariable = "PASSPORT_OPTIONS";

/// The words of that variable.
std::vector<std::string> readVariable();

} // namespace passport

#endif // PASSPORT_PLUGIN_OPTIONTABLE_H
