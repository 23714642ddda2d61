#include "Tuning/Heat.h"
#include "Tuning/LeverEdits.h"
#include "passport/MachinePass.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/Transforms/Utils/LoopSimplify.h"
#include "llvm/Transforms/Utils/LoopUtils.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"
#include "llvm/Transforms/Utils/UnrollLoop.h"

using namespace llvm;
using namespace passport;

/// A loop is hot if it executes this share of its function's instructions.
constexpr double HotShare = 0.01;

namespace {

struct HotLoop {
  Loop *Body;
  /// Its instructions, and its turns for each time that it is entered.
  unsigned Size;
  double Turns;
};

} // namespace

static unsigned sizeOf(const BasicBlock &Block) {
  return count_if(Block, [](const Instruction &I) {
    return !isa<PHINode>(I) && !I.isDebugOrPseudoInst();
  });
}

/// A call costs more than unrolling saves, and assembly may define a label.
static bool mayBeCopied(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  return !I.getType()->isTokenTy() &&
         (!Call || (isa<IntrinsicInst>(Call) && !Call->isConvergent()));
}

static SmallVector<HotLoop> listHotLoops(const Function &F, const Heat &Runs) {
  auto WorkOf = [&](const BasicBlock *Block) {
    return Runs.of(Block) * sizeOf(*Block);
  };
  double All = 0;
  for (const BasicBlock &Block : F)
    All += WorkOf(&Block);
  SmallVector<HotLoop> Hot;
  for (Loop *L : Runs.Loops.getLoopsInPreorder()) {
    if (!L->isInnermost() || !L->isSafeToClone() ||
        hasUnrollTransformation(L) & TM_Disable)
      continue;
    unsigned Size = 0;
    double Work = 0, Entries = 1;
    bool IsPlain = true;
    for (const BasicBlock *Block : L->blocks()) {
      Size += sizeOf(*Block);
      Work += WorkOf(Block);
      IsPlain &= all_of(*Block, mayBeCopied);
    }
    for (const BasicBlock *From : predecessors(L->getHeader()))
      Entries += L->contains(From) ? 0 : Runs.of(From, L->getHeader());
    if (IsPlain && Work >= HotShare * All)
      Hot.push_back({L, Size, Runs.of(L->getHeader()) / Entries});
  }
  return Hot;
}

/// LLVM's own limit on this cost is very low. But a division is slow, and it or
/// a wide number may need a library that the program does not link.
static bool isWorthCounting(const Loop &L, ScalarEvolution &Evolution) {
  const SCEV *Turns = Evolution.getExitCount(&L, L.getLoopLatch());
  auto IsDivision = [](const SCEV *Part) {
    const auto *Quotient = dyn_cast<SCEVUDivExpr>(Part);
    const auto *By =
        Quotient ? dyn_cast<SCEVConstant>(Quotient->getRHS()) : nullptr;
    return Quotient && !(By && By->getAPInt().isPowerOf2());
  };
  return !isa<SCEVCouldNotCompute>(Turns) &&
         Evolution.getDataLayout().fitsInLegalInteger(
             Evolution.getTypeSizeInBits(Turns->getType())) &&
         !SCEVExprContains(Turns, IsDivision);
}

/// \p Choose gives the copies of a loop's body, or 1. With \p IsCounted, only
/// the last copy tests for the end, and another loop does the odd turns.
static void unroll(Function &F, const TargetMachine &TM, bool IsCounted,
                   function_ref<unsigned(const HotLoop &)> Choose) {
  Heat Runs(F);
  SmallVector<HotLoop> Hot = listHotLoops(F, Runs);
  TargetTransformInfo Costs = TM.getTargetTransformInfo(F);
  TargetLibraryInfoImpl Known(F.getParent()->getTargetTriple());
  TargetLibraryInfo Library(Known, &F);
  AssumptionCache Assumed(F, &Costs);
  ScalarEvolution Evolution(F, Library, Assumed, Runs.Dominators, Runs.Loops);
  for (const HotLoop &Each : Hot) {
    UnrollLoopOptions Opts{};
    Opts.Count = Choose(Each);
    Opts.Runtime = Opts.AllowExpensiveTripCount = IsCounted;
    Opts.SCEVExpansionBudget = SCEVCheapExpansionBudget;
    if (Opts.Count < 2)
      continue;
    simplifyLoop(Each.Body, &Runs.Dominators, &Runs.Loops, &Evolution, &Assumed,
                 nullptr, /*PreserveLCSSA=*/false);
    formLCSSARecursively(*Each.Body->getOutermostLoop(), Runs.Dominators,
                         &Runs.Loops, &Evolution);
    if (IsCounted &&
        !(Each.Body->getLoopLatch() && isWorthCounting(*Each.Body, Evolution)))
      continue;
    // A loop of few turns may be gone afterwards.
    if (UnrollLoop(Each.Body, Opts, &Runs.Loops, &Evolution, &Runs.Dominators,
                   &Assumed, &Costs, nullptr, /*PreserveLCSSA=*/true) ==
        LoopUnrollResult::PartiallyUnrolled)
      Each.Body->setLoopAlreadyUnrolled();
  }
}

void passport::unrollLoops(Function &F, const Registry &R) {
  unroll(F, R.getTargetMachine(), /*IsCounted=*/false, [](const HotLoop &L) {
    if (L.Turns >= 4 && L.Size <= 50)
      return 4;
    return L.Turns >= 1.5 && L.Size <= 160 ? 2 : 1;
  });
}

void passport::unrollCountedLoops(Function &F, const Registry &R) {
  unroll(F, R.getTargetMachine(), /*IsCounted=*/true, [](const HotLoop &L) {
    // The odd turns cost a wrong prediction on many entries, which counts miss.
    return bit_floor(unsigned(std::min({8.0, L.Turns / 16, 240.0 / L.Size})));
  });
}
