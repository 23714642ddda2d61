#include "Run/Provenance.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/SHA256.h"
#include "llvm/Support/Threading.h"
#include "llvm/TargetParser/Host.h"
#include <sys/utsname.h>

using namespace llvm;

json::Object passport::describeMachine() {
  utsname System{};
  uname(&System);
  return json::Object{{"triple", sys::getProcessTriple()},
                      {"cpu", sys::getHostCPUName()},
                      {"cores", hardware_concurrency().compute_thread_count()},
                      {"kernel", std::string(System.release)}};
}

json::Object passport::describeVersions() {
  return json::Object{{"passport", PASSPORT_VERSION},
                      {"llvm", LLVM_VERSION_STRING}};
}

std::string passport::hashBytes(StringRef Bytes) {
  return toHex(SHA256::hash(arrayRefFromStringRef(Bytes)), /*LowerCase=*/true);
}
