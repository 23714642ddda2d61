#include "NewPM/SpareResults.h"
#include "Compat/NewPassManager.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/CodeGen/MachineBlockFrequencyInfo.h"
#include "llvm/CodeGen/MachineDominators.h"
#include "llvm/CodeGen/MachineLoopInfo.h"
#include "llvm/CodeGen/MachinePostDominators.h"
#include "llvm/IR/Dominators.h"

using namespace llvm;
using namespace passport;

template <typename UnitT> struct SpareResults<UnitT>::AnyBin {
  virtual ~AnyBin() = default;
  virtual void require(UnitT &, AnalysisManager<UnitT> &) = 0;
  virtual void fill(UnitT &, AnalysisManager<UnitT> &) = 0;
  virtual void empty() = 0;

  shared::Set Bit = 0;
  /// The version of the graph that the last result was computed for, or 0 if it
  /// was computed from a result that had been updated in place.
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
};

template <typename UnitT>
template <typename AnalysisT>
typename SpareResults<UnitT>::AnyBin &
SpareResults<UnitT>::add(AnalysisID LegacyID, AnyBin *Source) {
  auto &Own = static_cast<Bin<AnalysisT> &>(
      *Bins.emplace_back(std::make_unique<Bin<AnalysisT>>()));
  Own.Bit = shared::setOf(LegacyID);
  compat::registerStandIn<AnalysisT>(
      AM, [this, &Own, Source](UnitT &Unit, AnalysisManager<UnitT> &AM) {
        // GlobalISel can give up before it has made a block. LLVM's analyses
        // would then read an entry block that is not there.
        if (Unit.empty()) {
          Own.Version = 0;
          return typename AnalysisT::Result();
        }
        if (Source)
          Source->require(Unit, AM);
        unsigned Now = getVersion(Unit);
        unsigned Pure = !Source || Source->Version == Now ? Now : 0;
        auto Spare = std::move(Own.Spare);
        Own.empty();
        if (std::exchange(Own.Version, Pure) == Now && Pure && Spare) {
          ++Reuses[AnalysisT::name()];
          return std::move(*Spare);
        }
        return AnalysisT().run(Unit, AM);
      });
  return Own;
}

template <typename UnitT>
SpareResults<UnitT>::SpareResults(AnalysisManager<UnitT> &AM) : AM(AM) {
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
    if (Expired & B->Bit && B->Version == Version)
      B->fill(Unit, AM);
}

template <typename UnitT> void SpareResults<UnitT>::clear() {
  for (const std::unique_ptr<AnyBin> &B : Bins)
    B->empty();
  Graph.clear();
  beginStep(/*MayChangeGraph=*/true);
}

template <typename... Ts>
static void note(SmallVectorImpl<uintptr_t> &Words, Ts... Values) {
  size_t At = Words.size();
  Words.resize_for_overwrite(At + sizeof...(Values));
  ((Words[At++] = Values), ...);
}

// The count of numbers given out shows a block that came and went.

static void describe(const Function &F, SmallVectorImpl<uintptr_t> &Words) {
  note(Words, F.getBlockNumberEpoch(), F.getMaxBlockNumber());
  for (const BasicBlock &Block : F) {
    note(Words, bit_cast<uintptr_t>(&Block), Block.getNumber(),
         succ_size(&Block));
    for (const BasicBlock *Next : successors(&Block))
      Words.push_back(Next->getNumber());
  }
}

static void describe(const MachineFunction &MF,
                     SmallVectorImpl<uintptr_t> &Words) {
  note(Words, MF.getBlockNumberEpoch(), MF.getNumBlockIDs());
  for (const MachineBasicBlock &Block : MF) {
    note(Words, bit_cast<uintptr_t>(&Block), Block.getNumber(),
         Block.succ_size(), Block.pred_size());
    for (const auto *Next = Block.succ_begin(); Next != Block.succ_end();
         ++Next)
      note(Words, (*Next)->getNumber(),
           Block.getSuccProbability(Next).getNumerator());
    for (const MachineBasicBlock *Previous : Block.predecessors())
      Words.push_back(Previous->getNumber());
  }
}

template <typename UnitT>
unsigned SpareResults<UnitT>::getVersion(UnitT &Unit) {
  if (std::exchange(GraphIsCurrent, !InPass))
    return Version;
  Scratch.clear();
  describe(Unit, Scratch);
  if (Scratch != Graph) {
    Graph.swap(Scratch);
    ++Version;
  }
  return Version;
}

template class passport::SpareResults<Function>;
template class passport::SpareResults<MachineFunction>;
