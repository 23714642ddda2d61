// Refuses a host whose LLVM is not the one that Passport was built for.
//
// No constructor of the plugin's can do that. If the plugin takes LLVM from its
// host, the loader fails first on some mangled name, and under -load llc goes
// on without it. If it brings a second LLVM, that one's constructors come first
// and crash. So this is a library of its own, on which the plugin depends. The
// loader relocates it before all that, and calls its resolver as it does so.

// Its reference to LLVM would not be weak.
#define LLVM_DISABLE_ABI_BREAKING_CHECKS_ENFORCING 1
#include "llvm/Config/abi-breaking.h"
#include "llvm/Config/llvm-config.h"
#include <cstdio>
#include <dlfcn.h>
#include <string_view>
#include <unistd.h>

// The host's if it exports them, or else those of a library that the plugin
// brings, or else null. A host may lack the C interface.
// NOLINTBEGIN(misc-use-internal-linkage)
[[gnu::weak]] void getVersion(unsigned *, unsigned *,
                              unsigned *) asm("LLVMGetVersion");
[[gnu::weak]] void
getRegistry() asm("_ZN4llvm12PassRegistry15getPassRegistryEv");
[[gnu::weak]] extern const int
    HasChecks asm("_ZN4llvm23EnableABIBreakingChecksE");
[[gnu::weak]] extern const int HasRTTI asm("_ZTIN4llvm4PassE");
// NOLINTEND(misc-use-internal-linkage)

template <typename T> static const char *findFile(T *Symbol) {
  Dl_info File;
  return Symbol && dladdr(reinterpret_cast<const void *>(Symbol), &File)
             ? File.dli_fname
             : "";
}

/// Whether \p File is not the LLVM that the plugin links, if it links one.
static bool isForeign(std::string_view File) {
  constexpr std::string_view Own = PASSPORT_LLVM_SONAME;
  return !Own.empty() && File.substr(File.rfind('/') + 1) != Own;
}

static const char *describeChecks(bool AreOn) {
  return AreOn ? " with assertions" : "";
}

[[noreturn]] static void refuse(const char *Release, const char *File) {
  dprintf(STDERR_FILENO,
          "passport: error: this Passport is for LLVM " LLVM_VERSION_STRING
          "%s (%s), but the host runs LLVM %s (%s); rebuild Passport against "
          "the host's LLVM, or use a clang, llc or lld of Passport's (Rust "
          "reaches lld by -Clinker-plugin-lto)\n",
          describeChecks(LLVM_ENABLE_ABI_BREAKING_CHECKS), PASSPORT_LLVM_PREFIX,
          Release, *File ? File : "it exports none");
  _exit(1);
}

extern "C" {
[[gnu::used]] static void (*checkHost())() {
  const char *File = findFile(getVersion);
  if (!getVersion || (!isForeign(File) && isForeign(findFile(getRegistry))))
    refuse("of an unknown release", findFile(getRegistry));
  unsigned Major = 0, Minor = 0, Patch = 0;
  getVersion(&Major, &Minor, &Patch);
  const bool LacksRTTI = PASSPORT_LLVM_HAS_RTTI && !&HasRTTI;
  if (Major == LLVM_VERSION_MAJOR && Minor == LLVM_VERSION_MINOR &&
      Patch == LLVM_VERSION_PATCH && !LacksRTTI && !isForeign(File) &&
      bool(&HasChecks) == LLVM_ENABLE_ABI_BREAKING_CHECKS)
    return [] {};
  char Release[80];
  std::snprintf(Release, sizeof(Release), "%u.%u.%u%s%s", Major, Minor, Patch,
                describeChecks(&HasChecks), LacksRTTI ? ", without RTTI" : "");
  refuse(Release, File);
}

[[gnu::visibility("hidden"), gnu::ifunc("checkHost")]] void guard();
}

[[gnu::used, gnu::retain]] static void (*const Resolved)() = guard;
