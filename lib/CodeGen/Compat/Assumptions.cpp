#include "Compat/Assumptions.h"
#include "Compat/Host.h"

using namespace llvm;
using namespace passport;

Error compat::checkHost() {
  std::optional<std::string> Refusal = describeForeignHost();
  return Refusal ? createStringError(*Refusal) : Error::success();
}

Error compat::unknownLayout(const Twine &What) {
  return createStringError("this build of LLVM lays out " + What +
                           " in a way that Passport does not know");
}
