// Stands in for Driver/Advice where the porting half is built alone. Greedy
// then has LLVM's own advisors, or a plugin's.

#include "Driver/Setup.h"
#include "Support/OptionTable.h"

using namespace llvm;
using namespace passport;

Expected<Advisors> Advisors::create(const Options &Opts) {
  if (const OptionInfo *Asked = findSetOption(Opts, OptionInfo::Advises))
    return createStringError(
        "-" + Asked->Name +
        ": this Passport was built without advice; see PASSPORT_BUILD_ADVICE");
  return Advisors();
}

void Advisors::addTo(Registry &) const {}

Error Advisors::checkPipeline(ArrayRef<std::string>, CodeGenOptLevel) const {
  return Error::success();
}

std::vector<std::unique_ptr<Inspector>> passport::watchAdvice(const Options &,
                                                              Registry &) {
  return {};
}
