// The greedy allocator asks two advisors: which range to evict, and which to
// allocate next. For each function it gets them from a provider. Passport has
// three of each kind (default, release and development), chosen by Options, and
// Registry::addProvider takes one of your own.

#ifndef PASSPORT_ADVISOR_H
#define PASSPORT_ADVISOR_H

#include "passport/MachinePass.h"
#include "passport/Model.h"
#include "passport/Options.h"
#include "passport/Tuning.h"
#include "llvm/CodeGen/RegAllocEvictionAdvisor.h"
#include "llvm/CodeGen/RegAllocPriorityAdvisor.h"

namespace passport {

using EvictionProvider = llvm::RegAllocEvictionAdvisorProvider;
using PriorityProvider = llvm::RegAllocPriorityAdvisorProvider;

/// LLVM's eviction heuristic as a base class; its own keeps its methods
/// private.
class HeuristicEvictionAdvisor : public llvm::RegAllocEvictionAdvisor {
public:
  HeuristicEvictionAdvisor(const llvm::MachineFunction &MF,
                           const llvm::RAGreedy &RA)
      : RegAllocEvictionAdvisor(MF, RA), Heuristic(MF, RA) {}

  llvm::MCRegister tryFindEvictionCandidate(
      const llvm::LiveInterval &Range, const llvm::AllocationOrder &Order,
      uint8_t CostLimit, const llvm::SmallVirtRegSet &Fixed) const override {
    return get().tryFindEvictionCandidate(Range, Order, CostLimit, Fixed);
  }

  bool
  canEvictHintInterference(const llvm::LiveInterval &Range,
                           llvm::MCRegister Hint,
                           const llvm::SmallVirtRegSet &Fixed) const override {
    return get().canEvictHintInterference(Range, Hint, Fixed);
  }

private:
  const RegAllocEvictionAdvisor &get() const { return Heuristic; }

  llvm::DefaultEvictionAdvisor Heuristic;
};

/// LLVM's priority heuristic as a base class.
class HeuristicPriorityAdvisor : public llvm::RegAllocPriorityAdvisor {
public:
  HeuristicPriorityAdvisor(const llvm::MachineFunction &MF,
                           const llvm::RAGreedy &RA, llvm::SlotIndexes &Indexes)
      : RegAllocPriorityAdvisor(MF, RA, &Indexes), Heuristic(MF, RA, &Indexes) {
  }

  unsigned getPriority(const llvm::LiveInterval &Range) const override {
    const RegAllocPriorityAdvisor &Base = Heuristic;
    return Base.getPriority(Range);
  }

private:
  llvm::DefaultPriorityAdvisor Heuristic;
};

/// The providers that some Options ask for. It is immutable, so compilations on
/// many threads can share it; each gets providers of its own.
class PASSPORT_API Advisors {
public:
  /// Checks the options, loads the models, opens the tuning file and starts the
  /// logs, so that bad input is reported even if no function needs advice.
  static llvm::Expected<Advisors> create(const Options &Opts);

  /// A default provider gives way to one that \p R already has.
  void addTo(Registry &R) const;

  /// Fails if a pipeline of these passes, by legacy name, would quietly leave
  /// out what was asked for.
  llvm::Error checkPipeline(llvm::ArrayRef<std::string> Passes,
                            llvm::CodeGenOptLevel Level) const;

private:
  struct State;
  /// Null if nothing was asked for.
  std::shared_ptr<const State> Impl;
};

} // namespace passport

#endif // PASSPORT_ADVISOR_H
