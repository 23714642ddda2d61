// Whether the host has verified the module just as its pipeline finds it.

#ifndef PASSPORT_COMPAT_VERIFIEDINPUT_H
#define PASSPORT_COMPAT_VERIFIEDINPUT_H

#include "Compat/HostOptions.h"
#include "llvm/IR/Module.h"

namespace passport::compat {

/// Whether the host is llc, and has no plugin but Passport.
inline bool hasOnlyLLVMsPasses() {
  int Plugins = 0;
  for (llvm::StringRef Name : {"load", "load-pass-plugin"})
    if (const llvm::cl::Option *Given = findGivenOption(Name))
      Plugins += Given->getNumOccurrences();
  return isLLC() && Plugins <= 1;
}

/// llc verifies its input. Before the first pass runs, only another plugin's
/// hook can then change a function, or global merging as it is initialized.
inline bool isVerifiedInput(const llvm::Module &M) {
  return hasOnlyLLVMsPasses() && !findGivenOption("disable-verify") &&
         none_of(M.globals(), [](const llvm::GlobalVariable &Global) {
           return Global.getName().starts_with("_MergedGlobals");
         });
}

} // namespace passport::compat

#endif // PASSPORT_COMPAT_VERIFIEDINPUT_H
