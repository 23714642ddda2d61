// How a pass plugin that does nothing looks to each release of LLVM. The host
// checks the version that comes first, and refuses a wrong guess.

#ifndef PASSPORT_COMPAT_FOREIGNPLUGIN_H
#define PASSPORT_COMPAT_FOREIGNPLUGIN_H

#include "llvm/Config/llvm-config.h"
#include <array>
#include <cstdint>
#include <dlfcn.h>

namespace passport::compat {

/// All zeros before LLVM 16, which cannot be asked.
inline std::array<unsigned, 3> getHostRelease() {
  std::array<unsigned, 3> Parts = {};
  if (void *Ask = dlsym(RTLD_DEFAULT, "LLVMGetVersion"))
    reinterpret_cast<void (*)(unsigned *, unsigned *, unsigned *)>(Ask)(
        Parts.data(), &Parts[1], &Parts[2]);
  return Parts;
}

inline bool hostHasOwnRelease() {
  return getHostRelease() == std::array<unsigned, 3>{LLVM_VERSION_MAJOR,
                                                     LLVM_VERSION_MINOR,
                                                     LLVM_VERSION_PATCH};
}

/// An llvmGetPassPluginInfo for the host.
inline void *getIdleEntry() {
  struct Version1 {
    uint32_t Version = 1;
    const char *Name = "Passport", *Release = "idle";
    void (*RegisterCallbacks)(void *) = [](void *) {};
  };
  struct Version2 {
    Version1 Common = {2};
    void *BeforeCodeGen = nullptr;
  };
  return getHostRelease()[0] < 22
             ? reinterpret_cast<void *>(
                   +[] { return Version1(); })
             : reinterpret_cast<void *>(+[] { return Version2(); });
}

} // namespace passport::compat

#endif // PASSPORT_COMPAT_FOREIGNPLUGIN_H
