#include "Check/Inspector.h"
#include "Compat/LegacySchedule.h"
#include "Compat/Probe.h"
#include "llvm/IR/Function.h"

using namespace llvm;
using namespace passport;

namespace {
class OptNoneMarker final : public Inspector {
public:
  explicit OptNoneMarker(StringRef Name) : Name(Name) {}

  Error begin(Module &, PMTopLevelManager &Top) override;

private:
  std::string Name;
  bool HasBegun = false, HadIt = false;
};
} // namespace

Error OptNoneMarker::begin(Module &, PMTopLevelManager &Top) {
  if (std::exchange(HasBegun, true))
    return Error::success();
  for (Pass *P : compat::listScheduled(Top)) {
    if (!canProbe(*P) || compat::nameOf(*P) != Name)
      continue;
    addProbe(
        *P, /*After=*/false,
        [this](Function &F) {
          HadIt = F.hasOptNone();
          F.addFnAttr(Attribute::OptimizeNone);
        },
        nullptr);
    addProbe(
        *P, /*After=*/true,
        [this](Function &F) {
          if (!HadIt)
            F.removeFnAttr(Attribute::OptimizeNone);
        },
        nullptr);
  }
  return Error::success();
}

std::unique_ptr<Inspector> passport::createOptNoneMarker(StringRef Name) {
  return std::make_unique<OptNoneMarker>(Name);
}
