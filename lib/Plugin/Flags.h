// Puts the options of OptionTable.h on the host's command line, and reads them.

#ifndef PASSPORT_PLUGIN_FLAGS_H
#define PASSPORT_PLUGIN_FLAGS_H

#include "Check/CommandOptions.h"
#include "passport/Options.h"
#include "llvm/Support/Error.h"

namespace passport {

/// Call once, before the host parses them.
void registerFlags();

/// The process's arguments, with response files expanded. At load time the host
/// has not yet parsed them all.
llvm::Expected<std::vector<std::string>> readCommandLine();

/// Whether an option was given that does more than choose the pass manager.
bool asksBeyondManager();

/// The words of PASSPORT_OPTIONS.
std::vector<std::string> readVariable();

/// What the command line and PASSPORT_OPTIONS ask for, or nothing if they give
/// none of Passport's options. Call it once, after the host has parsed its own.
llvm::Expected<std::optional<Options>> readFlags();

/// The hidden options, once readFlags has been called.
CommandOptions readCommandFlags();

} // namespace passport

#endif // PASSPORT_PLUGIN_FLAGS_H
