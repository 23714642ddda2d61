// Every option that asks something of Passport, and the field of Options that
// it stands for. The plugin registers and reads them from this table, the
// library checks them by it, and the command consults it about users' flags.

#ifndef PASSPORT_SUPPORT_OPTIONTABLE_H
#define PASSPORT_SUPPORT_OPTIONTABLE_H

#include "passport/Options.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <variant>

namespace passport {

struct OptionInfo {
  /// A vector's option may be repeated, and each value is a list with commas.
  using Field =
      std::variant<bool *, uint64_t *, std::string *,
                   std::vector<std::string> *, std::optional<AdvisorMode> *>;
  enum Trait : unsigned {
    /// LLVM or the host declares it.
    Foreign = 1 << 0,
    ChoosesManager = 1 << 1,
    /// It says how the new manager is to run the passes.
    PlacesPasses = 1 << 2,
    /// It sets an advisor, or logs or scores one.
    Advises = 1 << 3,
    /// The code depends on the contents of the file that it names.
    Reads = 1 << 4,
    /// Each module adds to what it names.
    Writes = 1 << 5,
    /// Only llc has it, so PASSPORT_OPTIONS cannot hold it.
    LlcOnly = 1 << 6,
  };

  llvm::StringLiteral Name;
  /// Null for a switch that is only a way to say another option.
  Field (*In)(Options &);
  unsigned Traits = 0;
  /// The option without which it has no effect.
  llvm::StringLiteral Needs = "";
  /// Without help, it is hidden: it serves the passport command.
  llvm::StringLiteral ValueName = "", Help = "";

  bool isSet(const Options &Opts) const;
  /// Empty unless its value is text.
  llvm::StringRef getText(const Options &Opts) const;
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

/// The first option that is set in \p Opts and has any of \p Traits; or null.
const OptionInfo *findSetOption(const Options &Opts, unsigned Traits);

constexpr const char *OptionsVariable = "PASSPORT_OPTIONS";

/// The words of that variable.
std::vector<std::string> readVariable();

} // namespace passport

#endif // PASSPORT_SUPPORT_OPTIONTABLE_H
