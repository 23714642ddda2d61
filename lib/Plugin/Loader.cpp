// What `passport build` has every clang and flang load. A build may also run a
// clang of another release, which would refuse the plugin and fail. This loads
// the plugin into its own release only, and has any other go on as it is. It
// links no LLVM, so that it cannot disturb another.

#include "Compat/ForeignPlugin.h"
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <unistd.h>

using namespace passport;

/// The plugin's entry, in a host that it is for.
static void *OwnEntry;

/// Leaves a link to the host where the command will find it.
static void reportForeignHost() {
  char Host[PATH_MAX], Link[PATH_MAX];
  const char *Folder = std::getenv("PASSPORT_BUILD");
  if (Folder && realpath("/proc/self/exe", Host) &&
      std::snprintf(Link, sizeof(Link), "%s/foreign", Folder) > 0) {
    // Only the first host gets its link, and one is enough.
    [[maybe_unused]] int Failed = symlink(Host, Link);
  }
}

__attribute__((constructor)) static void loadPlugin() {
  if (!compat::hostHasOwnRelease())
    return reportForeignHost();
  void *Plugin = dlopen("$ORIGIN/../libPassport.so", RTLD_LAZY | RTLD_GLOBAL);
  OwnEntry = Plugin ? dlsym(Plugin, "llvmGetPassPluginInfo") : nullptr;
  if (OwnEntry)
    return;
  std::fprintf(stderr, "passport: error: %s\n", dlerror());
  std::_Exit(1);
}

extern "C" {
// The entry returns a struct whose size depends on the host, so no one function
// would do. The host's dlsym calls this, after the constructor.
__attribute__((used)) static void (*chooseEntry())() {
  return reinterpret_cast<void (*)()>(OwnEntry ? OwnEntry
                                               : compat::getIdleEntry());
}

__attribute__((visibility("default"), ifunc("chooseEntry"))) void
llvmGetPassPluginInfo();
}
