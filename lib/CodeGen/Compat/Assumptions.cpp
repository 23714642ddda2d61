#include "Compat/Assumptions.h"
#include "llvm-c/Core.h"
#include "llvm/Config/llvm-config.h"

using namespace llvm;
using namespace passport;

Error compat::checkRelease() {
  // Releases of one series share the library's name.
  unsigned Major = 0, Minor = 0, Patch = 0;
  LLVMGetVersion(&Major, &Minor, &Patch);
  if (Major == LLVM_VERSION_MAJOR && Minor == LLVM_VERSION_MINOR &&
      Patch == LLVM_VERSION_PATCH)
    return Error::success();
  return createStringError("its library is now of LLVM %u.%u.%u", Major, Minor,
                           Patch);
}

Error compat::unknownLayout(const Twine &What) {
  return createStringError("this build of LLVM lays out " + What +
                           " in a way that Passport does not know");
}
