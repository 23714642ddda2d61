// Makes a shared library a plugin that llc, clang, lld and lli can load, beside
// any number of others. Link it against Passport, and say once:
//
//   static void registerPasses(passport::Registry &R) { ... }
//   PASSPORT_PLUGIN("my-plugin", registerPasses)

#ifndef PASSPORT_PLUGIN_H
#define PASSPORT_PLUGIN_H

#include "passport/MachinePass.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Plugins/PassPlugin.h"

namespace passport::detail {

/// The parameters are plain C, so that a mismatch can be reported.
PASSPORT_API bool addPlugin(const char *Name, const char *BuiltFor,
                            void (*Register)(Registry &));
/// For the llc that a proof links. It touches nothing of LLVM's, whose own
/// constructors may not have run.
PASSPORT_API bool addLinkedPasses(void (*Register)(Registry &));
PASSPORT_API llvm::PassPluginLibraryInfo getPluginInfo(const char *Name);

} // namespace passport::detail

#define PASSPORT_BUILT_FOR LLVM_VERSION_STRING ", Passport's ABI " PASSPORT_ABI

#define PASSPORT_PLUGIN(NAME, REGISTER)                                        \
  [[maybe_unused]] static const bool PassportPluginIsAdded =                   \
      passport::detail::addPlugin(NAME, PASSPORT_BUILT_FOR, REGISTER);         \
  extern "C" PASSPORT_API llvm::PassPluginLibraryInfo                          \
  llvmGetPassPluginInfo() {                                                    \
    return passport::detail::getPluginInfo(NAME);                              \
  }

#endif // PASSPORT_PLUGIN_H
