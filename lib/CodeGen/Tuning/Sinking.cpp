#include "Tuning/Heat.h"
#include "Tuning/LeverEdits.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace passport;

/// The uses of a value, by the block in which they need it.
using Places = SmallMapVector<BasicBlock *, SmallVector<Use *, 2>, 4>;

static Instruction *getNeed(const Use &Of) {
  if (auto *Phi = dyn_cast<PHINode>(Of.getUser()))
    return Phi->getIncomingBlock(Of)->getTerminator();
  return cast<Instruction>(Of.getUser());
}

/// Empty if some use leaves no room before it, or returns it: a call that
/// returns its argument is a tail call only while the two are one value.
static Places findPlaces(Instruction &I) {
  Places Found;
  for (Use &Each : I.uses()) {
    if (getNeed(Each)->isEHPad() || isa<ReturnInst>(Each.getUser()))
      return {};
    Found[getNeed(Each)->getParent()].push_back(&Each);
  }
  return Found;
}

static void repeatAt(Instruction &I, const Places &All) {
  for (const auto &[Block, Uses] : All) {
    if (Block == I.getParent())
      continue;
    Instruction *Copy = I.clone(), *First = Block->getTerminator();
    for (Use *Each : Uses) {
      if (getNeed(*Each)->comesBefore(First))
        First = getNeed(*Each);
      Each->set(Copy);
    }
    Copy->insertBefore(First->getIterator());
    Copy->dropLocation();
  }
  if (I.use_empty()) {
    salvageDebugInfo(I);
    I.eraseFromParent();
  }
}

/// Users come before what they use, so that a chain sinks whole.
static void sinkEach(Function &F,
                     function_ref<bool(Instruction &, const Places &)> Pays) {
  for (BasicBlock *Block : post_order(&F))
    for (Instruction &I : make_early_inc_range(reverse(*Block)))
      if (isa<GetElementPtrInst, CastInst, BinaryOperator, CmpInst>(I) &&
          !I.isIntDivRem() && I.getType()->isIntOrPtrTy())
        if (Places All = findPlaces(I); !All.empty() && Pays(I, All))
          repeatAt(I, All);
}

void passport::sinkToUses(Function &F, const Registry &) {
  // A phi's value is then computed only on its way there.
  SplitAllCriticalEdges(
      F, CriticalEdgeSplittingOptions().setMergeIdenticalEdges());
  Heat Runs(F);
  sinkEach(F, [&](Instruction &I, const Places &All) {
    double After = 0;
    for (BasicBlock *Block : make_first_range(All))
      After += Runs.of(Block);
    return After < 0.9 * Runs.of(I.getParent());
  });
}

void passport::sinkOffsets(Function &F, const Registry &) {
  sinkEach(F, [](Instruction &I, const Places &) {
    auto *Address = dyn_cast<GetElementPtrInst>(&I);
    return Address && Address->hasAllConstantIndices();
  });
}
