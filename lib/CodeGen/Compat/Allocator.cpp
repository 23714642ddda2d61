#include "Compat/Allocator.h"
#include "Compat/Assumptions.h"
#include "Compat/HostOptions.h"
#include "Compat/ObjectSize.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/CommandLine.h"

namespace llvm {

extern cl::opt<unsigned> EvictInterferenceCutoff;

// Only LLVM's code reads and writes the counts. The spare room turns a larger
// class into a failed check, where it would have been a smashed stack.
class RegAllocScore {
public:
  RegAllocScore &operator+=(const RegAllocScore &Other);
  double getScore() const;

  double Counts[6] = {};
  double Spare[10] = {};
};

RegAllocScore calculateRegAllocScore(const MachineFunction &MF,
                                     const MachineBlockFrequencyInfo &MBFI);

} // namespace llvm

using namespace llvm;
using namespace passport;

namespace {

// The members of LLVM's release-mode providers. Each makes a runner only if it
// has none.
struct EvictionLayout : RegAllocEvictionAdvisorProvider {
  std::vector<TensorSpec> Inputs;
  std::unique_ptr<MLModelRunner> Runner;
};

struct PriorityLayout : RegAllocPriorityAdvisorProvider {
  std::unique_ptr<MLModelRunner> Runner;
};

// The last members of RAGreedy, and where they start.
struct GreedyTail {
  SmallVector<unsigned, 32> BundleCand;
  BlockFrequency CSRCost;
  SmallSetVector<const LiveInterval *, 8> SetOfBrokenHints;
  ArrayRef<uint8_t> RegCosts;
};
// One set before them counts its changes, where LLVM has assertions.
constexpr size_t GreedyTailOffset =
    28792 + (LLVM_ENABLE_ABI_BREAKING_CHECKS ? 8 : 0);

} // namespace

/// Whether \p Object was allocated with the size of a LayoutT, as nearly as the
/// allocator's rounding lets one tell.
template <typename LayoutT> static bool hasSizeOf(void *Object) {
  size_t Size = compat::getRoomOnHeap(Object);
  return Size >= sizeof(LayoutT) && Size <= 2 * sizeof(LayoutT);
}

Expected<std::unique_ptr<RegAllocEvictionAdvisorProvider>>
compat::createMLEvictionProvider(LLVMContext &Ctx, ArrayRef<TensorSpec> Inputs,
                                 std::unique_ptr<MLModelRunner> Runner) {
  std::unique_ptr<RegAllocEvictionAdvisorProvider> Provider(
      createReleaseModeAdvisorProvider(Ctx));
  auto *Layout = reinterpret_cast<EvictionLayout *>(Provider.get());
  if (!hasSizeOf<EvictionLayout>(Layout) || Layout->Runner ||
      !equal(Layout->Inputs, Inputs))
    return unknownLayout("the ML eviction advisor");
  Layout->Runner = std::move(Runner);
  return Provider;
}

Expected<std::unique_ptr<RegAllocPriorityAdvisorProvider>>
compat::createMLPriorityProvider(std::unique_ptr<MLModelRunner> Runner) {
  std::unique_ptr<RegAllocPriorityAdvisorProvider> Provider(
      createReleaseModePriorityAdvisorProvider());
  auto *Layout = reinterpret_cast<PriorityLayout *>(Provider.get());
  if (!hasSizeOf<PriorityLayout>(Layout) || Layout->Runner)
    return unknownLayout("the ML priority advisor");
  Layout->Runner = std::move(Runner);
  return Provider;
}

double compat::getRegAllocScore(const MachineFunction &MF,
                                const MachineBlockFrequencyInfo &Frequencies) {
  return calculateRegAllocScore(MF, Frequencies).getScore();
}

Error compat::checkRegAllocScore() {
  RegAllocScore Sum, Ones;
  fill(Ones.Counts, 1);
  fill(Ones.Spare, 1);
  Sum += Ones;
  if (!equal(Sum.Counts, Ones.Counts) || is_contained(Sum.Spare, 1))
    return unknownLayout("RegAllocScore");
  return Error::success();
}

unsigned compat::getInterferenceCutoff() { return EvictInterferenceCutoff; }

Error compat::checkGreedySize(const RAGreedy &RA) {
  // Both managers' passes make it a local variable, beside a few small ones.
  constexpr size_t Known = GreedyTailOffset + sizeof(GreedyTail);
  size_t Room = getRoomOnStack(&RA);
  if (Room < Known || Room > Known + 4096)
    return unknownLayout("the greedy allocator");
  return Error::success();
}

Error compat::setCalleeSavedCost(const RAGreedy &RA,
                                 ArrayRef<uint8_t> RegisterCosts,
                                 BlockFrequency Cost) {
  auto *Tail = reinterpret_cast<GreedyTail *>(
      reinterpret_cast<char *>(const_cast<RAGreedy *>(&RA)) + GreedyTailOffset);
  // The members on either side must be as a new allocator has them.
  if (Tail->RegCosts.data() != RegisterCosts.data() ||
      Tail->RegCosts.size() != RegisterCosts.size() ||
      Tail->BundleCand.capacity() != 32 || !Tail->BundleCand.empty())
    return unknownLayout("the greedy allocator");
  Tail->CSRCost = Cost;
  return Error::success();
}

bool compat::isCalleeSavedCostGiven() {
  return findGivenOption("regalloc-csr-first-time-cost");
}

Expected<unsigned> compat::scalePriority(unsigned Priority, unsigned Size,
                                         float Factor) {
  // The size is in the low bits. A range that waits to be split has no others.
  constexpr unsigned SizeBits = (1U << 24) - 1;
  if (Priority != Size && (Priority & SizeBits) != std::min(Size, SizeBits))
    return unknownLayout("a live range's priority");
  double Scaled = double(Priority & SizeBits) * Factor;
  return (Priority & ~SizeBits) | unsigned(std::min<double>(Scaled, SizeBits));
}
