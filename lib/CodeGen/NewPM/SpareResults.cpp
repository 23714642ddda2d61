#include "NewPM/SpareResults.h"
#include "Compat/AnalysisLoan.h"
#include "Compat/EdgeProbabilities.h"
#include "Compat/NewPassManager.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/CodeGen/MachineBlockFrequencyInfo.h"
#include "llvm/CodeGen/MachineDominators.h"
#include "llvm/CodeGen/MachineLoopInfo.h"
#include "llvm/CodeGen/MachinePostDominators.h"
#include "llvm/IR/Dominators.h"

using namespace llvm;
using namespace passport;

using Words = SmallVector<uintptr_t, 0>;

/// The header of each block's loop, and of that loop's parent.
static Words describeNest(const MachineFunction &MF,
                          const MachineLoopInfo &Loops) {
  auto HeaderOf = [](const MachineLoop *Loop) {
    return bit_cast<uintptr_t>(Loop ? Loop->getHeader() : nullptr);
  };
  Words Nest;
  Nest.reserve(size_t(2) * MF.getNumBlockIDs());
  for (const MachineBasicBlock &Block : MF) {
    const MachineLoop *Loop = Loops.getLoopFor(&Block);
    Nest.push_back(HeaderOf(Loop));
    Nest.push_back(HeaderOf(Loop ? Loop->getParentLoop() : nullptr));
  }
  return Nest;
}

template <typename UnitT> struct SpareResults<UnitT>::AnyBin {
  virtual ~AnyBin() = default;
  virtual void require(UnitT &, AnalysisManager<UnitT> &) = 0;
  virtual void fill(UnitT &, AnalysisManager<UnitT> &) = 0;
  virtual void empty() = 0;

  shared::Set Bit = 0;
  /// The version of the graph that the last result was computed for, or 0 if it
  /// may differ from what would be computed afresh.
  unsigned Version = 0;
};

template <typename UnitT>
template <typename AnalysisT>
struct SpareResults<UnitT>::Bin final : AnyBin {
  void require(UnitT &Unit, AnalysisManager<UnitT> &AM) override {
    AM.template getResult<AnalysisT>(Unit);
  }
  void fill(UnitT &Unit, AnalysisManager<UnitT> &AM) override {
    Spare.emplace(std::move(AM.template getResult<AnalysisT>(Unit)));
  }
  void empty() override { Spare.reset(); }

  std::optional<typename AnalysisT::Result> Spare;
  /// The loops that frequencies were computed from, unless those were fresh.
  Words Nest;
};

template <typename UnitT>
template <typename AnalysisT>
typename SpareResults<UnitT>::AnyBin &
SpareResults<UnitT>::add(AnalysisID LegacyID, AnyBin *Source) {
  auto &Own = static_cast<Bin<AnalysisT> &>(
      *Bins.emplace_back(std::make_unique<Bin<AnalysisT>>()));
  Own.Bit = shared::setOf(LegacyID);
  GraphAnalyses |= Own.Bit;
  compat::registerStandIn<AnalysisT,
                          compat::Lendable<typename AnalysisT::Result>>(
      AM, [this, &Own, Source](UnitT &Unit, AnalysisManager<UnitT> &) {
        return obtain(Own, Source, Unit);
      });
  return Own;
}

template <typename UnitT>
template <typename AnalysisT>
typename AnalysisT::Result
SpareResults<UnitT>::obtain(Bin<AnalysisT> &Own, AnyBin *Source, UnitT &Unit) {
  // GlobalISel can give up before it has made a block. LLVM's analyses would
  // then read an entry block that is not there.
  if (Unit.empty()) {
    Own.Version = 0;
    return typename AnalysisT::Result();
  }
  if (!Keeps)
    return AnalysisT().run(Unit, AM);
  if (Source)
    Source->require(Unit, AM);
  unsigned Now = getVersion(Unit);
  auto Spare = std::move(Own.Spare);
  Own.empty();
  bool Fits = Spare && Own.Version == Now;

  // A source that was updated in place may have things in another order.
  bool IsFresh = !Source || Source->Version == Now;
  if constexpr (std::is_same_v<AnalysisT, MachineBlockFrequencyAnalysis>) {
    // Order is nothing to frequencies, if the same loops are there.
    Words Nest;
    if (!IsFresh || (Fits && !Own.Nest.empty()))
      Nest =
          describeNest(Unit, AM.template getResult<MachineLoopAnalysis>(Unit));
    Fits = Fits && Nest == Own.Nest;
    Own.Nest = IsFresh ? Words() : std::move(Nest);
    Own.Version = Now;
  } else {
    Fits = Fits && IsFresh;
    Own.Version = IsFresh ? Now : 0;
  }
  if (!Fits)
    return AnalysisT().run(Unit, AM);
  ++Reuses[AnalysisT::name()];
  return std::move(*Spare);
}

template <typename UnitT>
SpareResults<UnitT>::SpareResults(AnalysisManager<UnitT> &AM, bool Keeps)
    : AM(AM), Keeps(Keeps) {
  if constexpr (std::is_same_v<UnitT, Function>) {
    add<LoopAnalysis>(
        &LoopInfoWrapperPass::ID,
        &add<DominatorTreeAnalysis>(&DominatorTreeWrapperPass::ID));
  } else {
    AnyBin &Dominators =
        add<MachineDominatorTreeAnalysis>(&MachineDominatorTreeWrapperPass::ID);
    AnyBin &Loops =
        add<MachineLoopAnalysis>(&MachineLoopInfoWrapperPass::ID, &Dominators);
    add<MachineBlockFrequencyAnalysis>(
        &MachineBlockFrequencyInfoWrapperPass::ID, &Loops);
    add<MachinePostDominatorTreeAnalysis>(
        &MachinePostDominatorTreeWrapperPass::ID);
  }
}

template <typename UnitT> SpareResults<UnitT>::~SpareResults() = default;

template <typename UnitT>
void SpareResults<UnitT>::collect(UnitT &Unit, shared::Set Expired) {
  for (const std::unique_ptr<AnyBin> &B : Bins)
    if (Expired & B->Bit && B->Version && B->Version == Version)
      B->fill(Unit, AM);
}

template <typename UnitT> void SpareResults<UnitT>::clear() {
  for (const std::unique_ptr<AnyBin> &B : Bins)
    B->empty();
  Length = 0;
  beginStep(/*MayChangeGraph=*/true);
}

// The count of numbers given out shows a block that came and went.

template <typename FnT> static void describe(const Function &F, FnT Note) {
  Note(Make_64(F.getBlockNumberEpoch(), F.getMaxBlockNumber()));
  for (const BasicBlock &Block : F) {
    const_succ_range Successors = successors(&Block);
    Note(bit_cast<uintptr_t>(&Block));
    Note(Make_64(Block.getNumber(), size(Successors)));
    for (const BasicBlock *Next : Successors)
      Note(Next->getNumber());
  }
}

template <typename FnT>
static void describe(const MachineFunction &MF, FnT Note) {
  using Graph = GraphTraits<const MachineFunction *>;
  Note(Make_64(Graph::getNumberEpoch(&MF), Graph::getMaxNumber(&MF)));
  for (const MachineBasicBlock &Block : MF) {
    ArrayRef<BranchProbability> Odds = compat::probabilitiesOf(Block);
    Note(bit_cast<uintptr_t>(&Block));
    Note(Make_64(Block.getNumber(), Block.pred_size()));
    Note(Make_64(Block.succ_size(), Odds.size()));
    for (auto [I, Next] : enumerate(Block.successors()))
      Note(Make_64(Next->getNumber(),
                   I < Odds.size() ? Odds[I].getNumerator() : 0));
    for (const MachineBasicBlock *Previous : Block.predecessors())
      Note(Previous->getNumber());
  }
}

template <typename UnitT>
unsigned SpareResults<UnitT>::getVersion(UnitT &Unit) {
  if (std::exchange(GraphIsCurrent, !InPass))
    return Version;
  // The record is overwritten in place, as mostly nothing in it changes.
  uint64_t *Next = Graph.begin(), *End = Graph.end();
  uint64_t Changes = 0;
  describe(Unit, [&](uint64_t Word) {
    if (LLVM_UNLIKELY(Next == End)) {
      size_t Used = Graph.size();
      Graph.resize((2 * Used) + 64);
      Next = Graph.begin() + Used;
      End = Graph.end();
    }
    Changes |= std::exchange(*Next++, Word) ^ Word;
  });
  size_t Now = Next - Graph.begin();
  if (std::exchange(Length, Now) != Now || Changes)
    ++Version;
  return Version;
}

template class passport::SpareResults<Function>;
template class passport::SpareResults<MachineFunction>;
