#include "Check/Staleness.h"
#include "Compat/NumberedTables.h"
#include "Compat/Release.h"
#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/Analysis/BlockFrequencyInfo.h"
#include "llvm/Analysis/BranchProbabilityInfo.h"
#include "llvm/Analysis/CycleAnalysis.h"
#include "llvm/Analysis/DominanceFrontier.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/CodeGen/MachineBranchProbabilityInfo.h"
#include "llvm/CodeGen/MachineUniformityAnalysis.h"
#include "llvm/IR/Dominators.h"
#include "llvm/PassInfo.h"

using namespace llvm;
using namespace passport;

using MFAnalyses = MachineFunctionAnalysisManager;

/// Whether \p Describe says different things of any block. Only blocks that
/// still exist are looked up, since a stale result may point to freed ones.
template <typename UnitT, typename ResultT, typename FnT>
static bool differ(UnitT &Unit, const ResultT &Held, const ResultT &Fresh,
                   FnT Describe) {
  return any_of(Unit, [&](auto &Block) {
    return Describe(Held, &Block) != Describe(Fresh, &Block);
  });
}

constexpr auto Dominator = [](const auto &Tree, auto *Block) {
  const auto *Node = Tree.getNode(Block);
  return std::pair(Node ? Node->getBlock() : nullptr,
                   Node && Node->getIDom() ? Node->getIDom()->getBlock()
                                           : nullptr);
};

constexpr auto InnermostLoop = [](const auto &Loops, auto *Block) {
  const auto *L = Loops.getLoopFor(Block);
  return std::pair(L ? L->getHeader() : nullptr, Loops.getLoopDepth(Block));
};

/// A pass that updates frequencies in place may round otherwise.
template <typename UnitT, typename InfoT>
static bool haveOtherFrequencies(UnitT &Unit, const InfoT &Held,
                                 const InfoT &Fresh) {
  return any_of(Unit, [&](auto &Block) {
    auto Relative = [&](const InfoT &Info) {
      return double(Info.getBlockFreq(&Block).getFrequency()) /
             double(std::max<uint64_t>(Info.getEntryFreq().getFrequency(), 1));
    };
    double Old = Relative(Held), New = Relative(Fresh);
    return std::abs(Old - New) > (0.05 * std::max(Old, New)) + 0.001;
  });
}

static bool staleTree(Function &F, FunctionAnalysisManager &AM) {
  const DominatorTree &Held = AM.getResult<DominatorTreeAnalysis>(F);
  return compat::missedRenumbering(Held, F) ||
         differ(F, Held, DominatorTree(F), Dominator);
}

static bool stalePostTree(Function &F, FunctionAnalysisManager &AM) {
  return differ(F, AM.getResult<PostDominatorTreeAnalysis>(F),
                PostDominatorTree(F), Dominator);
}

static bool staleLoops(Function &F, FunctionAnalysisManager &AM) {
  return differ(F, AM.getResult<LoopAnalysis>(F), LoopInfo(DominatorTree(F)),
                InnermostLoop);
}

constexpr auto CycleDepth = [](const auto &Cycles, auto *Block) {
  return Cycles.getCycleDepth(Block);
};

static bool staleIRCycles(Function &F, FunctionAnalysisManager &AM) {
  return differ(F, AM.getResult<CycleAnalysis>(F), CycleAnalysis().run(F, AM),
                CycleDepth);
}

static bool staleFrontiers(Function &F, FunctionAnalysisManager &AM) {
  DominatorTree Tree(F);
  DominanceFrontier Fresh;
  Fresh.analyze(Tree);
  return differ(F, AM.getResult<DominanceFrontierAnalysis>(F), Fresh,
                [](const DominanceFrontier &Frontiers, BasicBlock *Block) {
                  auto Found = Frontiers.find(Block);
                  return Found == Frontiers.end()
                             ? std::set<BasicBlock *>()
                             : std::set(Found->second.begin(),
                                        Found->second.end());
                });
}

static bool staleProbabilities(Function &F, FunctionAnalysisManager &AM) {
  LoopInfo Loops{DominatorTree(F)};
  return differ(
      F, AM.getResult<BranchProbabilityAnalysis>(F),
      BranchProbabilityInfo(F, Loops, &AM.getResult<TargetLibraryAnalysis>(F)),
      [](const BranchProbabilityInfo &Info, BasicBlock *Block) {
        return to_vector(map_range(seq(succ_size(Block)), [&](unsigned I) {
          return Info.getEdgeProbability(Block, I);
        }));
      });
}

static bool staleFrequencies(Function &F, FunctionAnalysisManager &AM) {
  LoopInfo Loops{DominatorTree(F)};
  BranchProbabilityInfo Edges(F, Loops,
                              &AM.getResult<TargetLibraryAnalysis>(F));
  return haveOtherFrequencies(F, AM.getResult<BlockFrequencyAnalysis>(F),
                              BlockFrequencyInfo(F, Edges, Loops));
}

template <typename AnalysisT>
static bool staleMachineTree(MachineFunction &MF, MFAnalyses &AM) {
  const auto &Held = AM.getResult<AnalysisT>(MF);
  return compat::missedRenumbering(Held, MF) ||
         differ(MF, Held, typename AnalysisT::Result(MF), Dominator);
}

static bool staleMachineLoops(MachineFunction &MF, MFAnalyses &AM) {
  MachineDominatorTree Dominators(MF);
  return differ(MF, AM.getResult<MachineLoopAnalysis>(MF),
                MachineLoopInfo(Dominators), InnermostLoop);
}

static bool staleCycles(MachineFunction &MF, MFAnalyses &AM) {
  MachineCycleInfo Fresh;
  Fresh.compute(MF);
  return differ(MF, AM.getResult<MachineCycleAnalysis>(MF), Fresh, CycleDepth);
}

static bool staleMachineFrequencies(MachineFunction &MF, MFAnalyses &AM) {
  MachineDominatorTree Dominators(MF);
  MachineLoopInfo Loops(Dominators);
  MachineBranchProbabilityInfo Edges;
  return haveOtherFrequencies(MF,
                              AM.getResult<MachineBlockFrequencyAnalysis>(MF),
                              MachineBlockFrequencyInfo(MF, Edges, Loops));
}

static bool staleBundles(MachineFunction &MF, MFAnalyses &AM) {
  const EdgeBundles &Held = AM.getResult<EdgeBundlesAnalysis>(MF);
  EdgeBundles Fresh = EdgeBundlesAnalysis().run(MF, AM);
  return Held.getNumBundles() != Fresh.getNumBundles() ||
         any_of(seq(Fresh.getNumBundles()), [&](unsigned I) {
           return Held.getBlocks(I) != Fresh.getBlocks(I);
         });
}

static bool stalePlacement(MachineFunction &MF, MFAnalyses &AM) {
  const SpillPlacement &Held = AM.getResult<SpillPlacementAnalysis>(MF);
  const auto &Frequencies = AM.getResult<MachineBlockFrequencyAnalysis>(MF);
  return !compat::coversBlocks(Held, MF) ||
         any_of(MF, [&](MachineBasicBlock &Block) {
           return Held.getBlockFrequency(Block.getNumber()) !=
                  Frequencies.getBlockFreq(&Block);
         });
}

static void fillTraces(MachineFunction &MF, MFAnalyses &AM) {
  MachineTraceMetrics &Metrics = AM.getResult<MachineTraceMetricsAnalysis>(MF);
  for (MachineBasicBlock &Block : MF)
    if (size_t(Block.getNumber()) < compat::getCachedBlocks(Metrics).size())
      Metrics.getResources(&Block);
}

static bool staleTraces(MachineFunction &MF, MFAnalyses &AM) {
  auto Held =
      compat::getCachedBlocks(AM.getResult<MachineTraceMetricsAnalysis>(MF));
  MachineTraceMetrics Fresh(MF, AM.getResult<MachineLoopAnalysis>(MF));
  return any_of(MF, [&](MachineBasicBlock &Block) {
    size_t At = Block.getNumber();
    return At >= Held.size() ||
           (Held[At].hasResources() &&
            Held[At].InstrCount != Fresh.getResources(&Block)->InstrCount);
  });
}

static void fillDefinitions(MachineFunction &MF, MFAnalyses &AM) {
  if (MF.getProperties().hasNoVRegs() && MF.getProperties().hasTracksLiveness())
    AM.getResult<ReachingDefAnalysis>(MF);
}

static bool staleDefinitions(MachineFunction &MF, MFAnalyses &AM) {
  const ReachingDefInfo &Held = AM.getResult<ReachingDefAnalysis>(MF);
  ReachingDefInfo Fresh = ReachingDefAnalysis().run(MF, AM);
  if (!compat::haveSameTables(Held, Fresh))
    return true;
  for (MachineBasicBlock &Block : MF)
    for (MachineInstr &MI : Block)
      for (const MachineOperand &Use : MI.all_uses())
        if (Register Reg = Use.getReg();
            Reg.isPhysical() && !MI.isDebugInstr() &&
            Held.getReachingDef(&MI, Reg) != Fresh.getReachingDef(&MI, Reg))
          return true;
  return false;
}

static auto getVirtualRegisters(const MachineFunction &MF) {
  const MachineRegisterInfo &MRI = MF.getRegInfo();
  SmallVector<Register, 64> Used;
  for (unsigned I : seq(MRI.getNumVirtRegs()))
    if (!MRI.reg_nodbg_empty(Register::index2VirtReg(I)))
      Used.push_back(Register::index2VirtReg(I));
  return Used;
}

static bool staleUniformity(MachineFunction &MF, MFAnalyses &AM) {
  const MachineUniformityInfo &Held =
      AM.getResult<MachineUniformityAnalysis>(MF);
  MachineUniformityInfo Fresh = MachineUniformityAnalysis().run(MF, AM);
  return any_of(getVirtualRegisters(MF), [&](Register Reg) {
    return compat::isDivergent(Held, Reg) != compat::isDivergent(Fresh, Reg);
  });
}

static bool staleIndexes(MachineFunction &MF, MFAnalyses &AM) {
  SlotIndexes &Indexes = AM.getResult<SlotIndexesAnalysis>(MF);
  if (!compat::coversBlocks(Indexes, MF) ||
      any_of(MF, [&](MachineBasicBlock &Block) {
        SlotIndex Start = Indexes.getMBBStartIdx(&Block);
        return !Start || Indexes.getMBBFromIndex(Start) != &Block;
      }))
    return true;

  SlotIndex Last;
  unsigned Unmatched = 0;
  for (const MachineBasicBlock &Block : MF)
    for (const MachineInstr &MI : Block) {
      if (MI.isDebugOrPseudoInstr())
        continue;
      if (!Indexes.hasIndex(MI) ||
          (Last && Indexes.getInstructionIndex(MI) <= Last))
        return true;
      Last = Indexes.getInstructionIndex(MI);
      ++Unmatched;
    }
  // An instruction that was erased must have left the index too.
  for (SlotIndex At = Indexes.getZeroIndex(); At != Indexes.getLastIndex();
       At = At.getNextIndex())
    Unmatched -= Indexes.getInstructionFromIndex(At) != nullptr;
  return Unmatched != 0;
}

/// Liveness may rightly differ from a fresh copy, so the machine verifier
/// judges it. The fault is the analysis's only if the code alone is in order.
template <typename... ArgTs>
static bool failsOnlyWith(MachineFunction &MF, ArgTs &&...Results) {
  auto Verifies = [&](auto &&...With) {
    return MF.verify(With..., /*Banner=*/nullptr, &nulls(),
                     /*AbortOnError=*/false);
  };
  return !Verifies(Results...) && Verifies(static_cast<Pass *>(nullptr));
}

static bool staleVariables(MachineFunction &MF, MFAnalyses &AM) {
  // The verifier would judge any other liveness in the manager as well.
  return !AM.getCachedResult<SlotIndexesAnalysis>(MF) && failsOnlyWith(MF, AM);
}

static bool staleIntervals(MachineFunction &MF, MFAnalyses &AM) {
  LiveIntervals &LIS = AM.getResult<LiveIntervalsAnalysis>(MF);
  return staleIndexes(MF, AM) || failsOnlyWith(MF, &LIS, LIS.getSlotIndexes());
}

/// The matrix must have each assigned register where the map says that it is.
static bool staleMatrix(MachineFunction &MF, MFAnalyses &AM) {
  LiveRegMatrix &Matrix = AM.getResult<LiveRegMatrixAnalysis>(MF);
  const auto *LIS = AM.getCachedResult<LiveIntervalsAnalysis>(MF);
  auto *Map = AM.getCachedResult<VirtRegMapAnalysis>(MF);
  if (!LIS || !Map)
    return false;
  Map->grow();
  return any_of(getVirtualRegisters(MF), [&](Register Reg) {
    if (!Map->hasPhys(Reg) || !LIS->hasInterval(Reg))
      return false;
    const LiveInterval &Range = LIS->getInterval(Reg);
    return !Range.empty() &&
           none_of(
               MF.getSubtarget().getRegisterInfo()->regunits(Map->getPhys(Reg)),
               [&](MCRegUnit Unit) {
                 return is_contained(
                     LiveIntervalUnion::Query(
                         Range, Matrix.getLiveUnions()[unsigned(Unit)])
                         .interferingVRegs(),
                     &Range);
               });
  });
}

template <typename AnalysisT, typename UnitT>
static void require(UnitT &Unit, AnalysisManager<UnitT> &AM) {
  AM.template getResult<AnalysisT>(Unit);
}

/// Liveness is computed only of sound code, all of which can be reached.
static bool canHaveLiveness(MachineFunction &MF) {
  auto Reached = depth_first(&MF);
  return MF.getProperties().hasTracksLiveness() &&
         !MF.getProperties().hasFailedISel() &&
         size_t(std::distance(Reached.begin(), Reached.end())) == MF.size() &&
         all_of(getVirtualRegisters(MF),
                [&](Register Reg) {
                  return MF.getRegInfo().getRegClassOrNull(Reg);
                }) &&
         MF.verify(static_cast<Pass *>(nullptr), /*Banner=*/nullptr, &nulls(),
                   /*AbortOnError=*/false);
}

static void fillVariables(MachineFunction &MF, MFAnalyses &AM) {
  if (MF.getRegInfo().isSSA() && canHaveLiveness(MF))
    AM.getResult<LiveVariablesAnalysis>(MF);
}

static void fillIntervals(MachineFunction &MF, MFAnalyses &AM) {
  if (canHaveLiveness(MF))
    AM.getResult<LiveIntervalsAnalysis>(MF);
}

static void fillUniformity(MachineFunction &MF, MFAnalyses &AM) {
  if (MF.getRegInfo().isSSA())
    AM.getResult<MachineUniformityAnalysis>(MF);
}

template <typename AnalysisT, typename WrapperT, typename UnitT>
static StaleTest<UnitT>
judge(typename StaleTest<UnitT>::Sort Is,
      bool (*IsStale)(UnitT &, AnalysisManager<UnitT> &),
      decltype(StaleTest<UnitT>::Prepare) Prepare = require<AnalysisT, UnitT>) {
  return {AnalysisT::ID(), &WrapperT::ID, IsStale, Prepare, Is};
}

namespace passport {

template <typename UnitT> StringRef StaleTest<UnitT>::getName() const {
  const PassInfo *Info = Pass::lookupPassInfo(LegacyID);
  return Info ? Info->getPassArgument() : "an analysis of LLVM's";
}

template struct StaleTest<Function>;
template struct StaleTest<MachineFunction>;

template <> ArrayRef<StaleTest<Function>> getStaleTests() {
  using Of = StaleTest<Function>;
  static const Of All[] = {
      judge<DominatorTreeAnalysis, DominatorTreeWrapperPass>(Of::OfCFG,
                                                             staleTree),
      judge<PostDominatorTreeAnalysis, PostDominatorTreeWrapperPass>(
          Of::OfCFG, stalePostTree),
      judge<LoopAnalysis, LoopInfoWrapperPass>(Of::OfCFG, staleLoops),
      judge<CycleAnalysis, CycleInfoWrapperPass>(Of::OfCFG, staleIRCycles),
      judge<DominanceFrontierAnalysis, DominanceFrontierWrapperPass>(
          Of::OfCFG, staleFrontiers),
      judge<BranchProbabilityAnalysis, BranchProbabilityInfoWrapperPass>(
          Of::OfCode, staleProbabilities),
      judge<BlockFrequencyAnalysis, BlockFrequencyInfoWrapperPass>(
          Of::OfCode, staleFrequencies)};
  return All;
}

template <> ArrayRef<StaleTest<MachineFunction>> getStaleTests() {
  using Of = StaleTest<MachineFunction>;
  static const Of All[] = {
      judge<MachineDominatorTreeAnalysis, MachineDominatorTreeWrapperPass>(
          Of::OfCFG, staleMachineTree<MachineDominatorTreeAnalysis>),
      judge<MachinePostDominatorTreeAnalysis,
            MachinePostDominatorTreeWrapperPass>(
          Of::OfCFG, staleMachineTree<MachinePostDominatorTreeAnalysis>),
      judge<MachineLoopAnalysis, MachineLoopInfoWrapperPass>(Of::OfCFG,
                                                             staleMachineLoops),
      judge<MachineCycleAnalysis, MachineCycleInfoWrapperPass>(Of::OfCFG,
                                                               staleCycles),
      judge<MachineBlockFrequencyAnalysis,
            MachineBlockFrequencyInfoWrapperPass>(Of::OfCFG,
                                                  staleMachineFrequencies),
      judge<EdgeBundlesAnalysis, EdgeBundlesWrapperLegacy>(Of::OfCFG,
                                                           staleBundles),
      judge<SpillPlacementAnalysis, SpillPlacementWrapperLegacy>(
          Of::OfCode, stalePlacement),
      judge<MachineTraceMetricsAnalysis, MachineTraceMetricsWrapperPass>(
          Of::OfCode, staleTraces, fillTraces),
      judge<ReachingDefAnalysis, ReachingDefInfoWrapperPass>(
          Of::OfCode, staleDefinitions, fillDefinitions),
      judge<MachineUniformityAnalysis, MachineUniformityAnalysisPass>(
          Of::OfCode, staleUniformity, fillUniformity),
      judge<LiveVariablesAnalysis, LiveVariablesWrapperPass>(
          Of::OfLiveness, staleVariables, fillVariables),
      judge<SlotIndexesAnalysis, SlotIndexesWrapperPass>(Of::OfLiveness,
                                                         staleIndexes),
      judge<LiveIntervalsAnalysis, LiveIntervalsWrapperPass>(
          Of::OfLiveness, staleIntervals, fillIntervals),
      judge<LiveRegMatrixAnalysis, LiveRegMatrixWrapperLegacy>(
          Of::OfDecisions, staleMatrix, nullptr)};
  return All;
}

} // namespace passport
