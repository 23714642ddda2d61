#include "Compat/ClosedGate.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/OptBisect.h"

using namespace llvm;
using namespace passport;

namespace {
struct ClosedGate final : OptPassGate {
  bool isEnabled() const override { return true; }
  bool shouldRunPass(StringRef, StringRef) const override { return false; }
};
} // namespace

/// It has no state.
static ClosedGate Closed;

OptPassGate &compat::getClosedGate() { return Closed; }

bool compat::isGateClosed(const LLVMContext &Ctx) {
  return &Ctx.getOptPassGate() == &Closed;
}
