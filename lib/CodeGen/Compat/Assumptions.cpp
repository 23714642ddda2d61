#include "Compat/Assumptions.h"
#include "llvm-c/Core.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/DynamicLibrary.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace passport;

Error compat::checkVersion(unsigned Major, unsigned Minor, unsigned Patch) {
  if (Major == LLVM_VERSION_MAJOR && Minor == LLVM_VERSION_MINOR &&
      Patch == LLVM_VERSION_PATCH)
    return Error::success();
  return createStringError(
      formatv("built for LLVM " LLVM_VERSION_STRING ", but this host runs "
              "LLVM {0}.{1}.{2}; rebuild Passport against it",
              Major, Minor, Patch));
}

Error compat::checkVersion() {
  // A host of another LLVM would load ours as a second copy, so a direct call
  // could only ever find the right version.
  void *Hosts =
      sys::DynamicLibrary::getPermanentLibrary(nullptr).getAddressOfSymbol(
          "LLVMGetVersion");
  auto *GetVersion = Hosts ? reinterpret_cast<decltype(&LLVMGetVersion)>(Hosts)
                           : &LLVMGetVersion;
  unsigned Major = 0, Minor = 0, Patch = 0;
  GetVersion(&Major, &Minor, &Patch);
  return checkVersion(Major, Minor, Patch);
}

Error compat::unknownLayout(const Twine &What) {
  return createStringError("this build of LLVM lays out " + What +
                           " in a way that Passport does not know");
}
