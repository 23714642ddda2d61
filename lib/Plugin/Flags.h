// The command-line options, which are Passport's only global state.

#ifndef PASSPORT_PLUGIN_FLAGS_H
#define PASSPORT_PLUGIN_FLAGS_H

#include "passport/Options.h"
#include "llvm/Support/Error.h"

namespace passport {

/// The process's arguments, with response files expanded. At load time the host
/// has not yet parsed them all.
llvm::Expected<std::vector<std::string>> readCommandLine();

/// Whether the option, named without its dashes, asks something of Passport.
bool isPassportOption(llvm::StringRef Name);

/// Whether an option was given that does more than choose the pass manager.
bool asksBeyondManager();

/// The words of PASSPORT_OPTIONS.
std::vector<std::string> readVariable();

/// Whether the option names a file that Passport reads, or one that it writes.
bool isInputOption(llvm::StringRef Name);
bool isOutputOption(llvm::StringRef Name);

/// What the command line and PASSPORT_OPTIONS ask for, or nothing if they give
/// none of Passport's options. Call it once, after the host has parsed its own.
llvm::Expected<std::optional<Options>> readFlags();

} // namespace passport

#endif // PASSPORT_PLUGIN_FLAGS_H
