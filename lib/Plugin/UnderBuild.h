// What the plugin does only because `passport build` started its host.

#ifndef PASSPORT_PLUGIN_UNDERBUILD_H
#define PASSPORT_PLUGIN_UNDERBUILD_H

#include "passport/Options.h"
#include "llvm/Support/Error.h"

namespace llvm {
class PassBuilder;
} // namespace llvm

namespace passport {

/// Empty if it did not.
llvm::StringRef getBuildFolder();

llvm::Expected<BuildOptions> readBuildOptions();

/// Has a compiler report a module whose code it leaves to LTO. If no link then
/// reports that code, the linker was one that cannot load the plugin.
void reportDeferredCode(llvm::PassBuilder &PB);

} // namespace passport

#endif // PASSPORT_PLUGIN_UNDERBUILD_H
