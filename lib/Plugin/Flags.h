// Puts the options of OptionTable.h on the host's command line, and reads them.

#ifndef PASSPORT_PLUGIN_FLAGS_H
#define PASSPORT_PLUGIN_FLAGS_H

#include "passport/Options.h"
#include "llvm/Support/Error.h"

namespace passport {

/// Call once, before the host parses them.
void registerFlags();

/// Whether an option was given that does more than choose the pass manager.
bool asksBeyondManager();

/// What the command line and PASSPORT_OPTIONS ask for, or nothing if they give
/// none of Passport's options. Call it once, after the host has parsed its own.
llvm::Expected<std::optional<Options>> readFlags();

} // namespace passport

#endif // PASSPORT_PLUGIN_FLAGS_H
