// What release.cfg loads after the plugin, to give it
// -passport-default-release. No flag would do: -mllvm also reaches clang's
// assembler, which has no plugin, and flang has no -Xclang.

#include "llvm/Plugins/PassPlugin.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;

extern "C" __attribute__((visibility("default"))) PassPluginLibraryInfo
llvmGetPassPluginInfo() {
  // Distributed ThinLTO loads a plugin a second time.
  cl::Option *Flag =
      cl::getRegisteredOptions().lookup("passport-default-release");
  if (Flag && !Flag->getNumOccurrences())
    Flag->addOccurrence(0, Flag->ArgStr, "true");
  return {LLVM_PLUGIN_API_VERSION, "Passport's release mode", PASSPORT_VERSION};
}
