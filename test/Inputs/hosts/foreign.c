// Stands for a compiler with an LLVM of its own, whose release is given by
// -DMAJOR, -DMINOR and -DPATCH. Without them it exports none.
//
//   foreign PLUGIN

#include <dlfcn.h>
#include <stdio.h>

#ifdef MAJOR
// NOLINTNEXTLINE: LLVM's name.
void LLVMGetVersion(unsigned *Major, unsigned *Minor, unsigned *Patch) {
  *Major = MAJOR;
  *Minor = MINOR;
  *Patch = PATCH;
}
#endif

#ifdef SHOWS_CONSTRUCTORS
// NOLINTNEXTLINE: constructors call this.
int __cxa_atexit(void) { return fputs("a constructor ran\n", stderr) < 0; }
#endif

int main(int Argc, char **Argv) {
  struct Info {
    void *Words[5];
  };
  void *Plugin = dlopen(Argv[Argc - 1], RTLD_LAZY | RTLD_GLOBAL);
  if (!Plugin)
    return 3;
  fputs("loaded\n", stderr);
  ((struct Info (*)(void))dlsym(Plugin, "llvmGetPassPluginInfo"))();
  fputs("got the hooks\n", stderr);
  return 0;
}
