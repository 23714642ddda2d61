#include "Compat/PassArguments.h"
#include "Compat/Assumptions.h"
#include "Compat/ObjectSize.h"
#include "llvm/CodeGen/MachineFunctionPass.h"
#include "llvm/CodeGen/Passes.h"
#include "llvm/CodeGen/RegisterClassInfo.h"

using namespace llvm;
using namespace passport;

// RAGreedyLegacy starts with its filter. RegAllocFast has four pointers and a
// RegisterClassInfo first, and MachineCopyPropagationLegacy starts with a bool.
constexpr size_t GreedyFilterAt = sizeof(MachineFunctionPass);
constexpr size_t FastFilterAt =
    GreedyFilterAt + (4 * sizeof(void *)) + sizeof(RegisterClassInfo);
constexpr size_t TargetCopiesAt = sizeof(MachineFunctionPass);

template <typename T> static const T &memberAt(const Pass &P, size_t Offset) {
  return *reinterpret_cast<const T *>(reinterpret_cast<const char *>(&P) +
                                      Offset);
}

RegAllocFilterFunc compat::getGreedyFilter(const Pass &P) {
  return memberAt<RegAllocFilterFunc>(P, GreedyFilterAt);
}

RegAllocFilterFunc compat::getFastFilter(const Pass &P) {
  return memberAt<RegAllocFilterFunc>(P, FastFilterAt);
}

bool compat::usesTargetCopies(const Pass &P) {
  return memberAt<char>(P, TargetCopiesAt) != 0;
}

static bool marker(const TargetRegisterInfo &, const MachineRegisterInfo &,
                   Register) {
  return true;
}

/// A std::function keeps a plain pointer in its first word. Looking there calls
/// nothing, so it is safe where the layout is wrong.
static bool holdsMarker(Pass *Probe, size_t Offset) {
  std::unique_ptr<Pass> Owner(Probe);
  return compat::getRoomOnHeap(Probe) >= Offset + sizeof(RegAllocFilterFunc) &&
         memberAt<decltype(&marker)>(*Probe, Offset) == &marker;
}

Error compat::checkPassArguments() {
  if (!holdsMarker(createGreedyRegisterAllocator(marker), GreedyFilterAt))
    return unknownLayout("the greedy allocator");
  if (!holdsMarker(createFastRegisterAllocator(marker, true), FastFilterAt))
    return unknownLayout("the fast allocator");
  for (bool Given : {false, true}) {
    std::unique_ptr<Pass> Probe(createMachineCopyPropagationPass(Given));
    if (getRoomOnHeap(Probe.get()) <= TargetCopiesAt ||
        usesTargetCopies(*Probe) != Given)
      return unknownLayout("machine copy propagation");
  }
  return Error::success();
}
