#include "Compat/OptionalPasses.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;
using namespace passport;

bool compat::hasFrameLimit(const Function &F) {
  return F.hasFnAttribute("warn-stack-size");
}

StringRef compat::findHardLimit(const Function &F, const Triple &Target) {
  // Their registers or stack are rationed, or a loader judges the code's form.
  if (Target.isGPU() || Target.isBPF())
    return "its target rejects code that exceeds a limit";
  if (hasFrameLimit(F))
    return "the size of its frame has a limit";
  for (const Instruction &I : instructions(F))
    if (const auto *Call = dyn_cast<CallBase>(&I);
        Call && Call->isInlineAsm() &&
        (!Call->arg_empty() || !Call->getType()->isVoidTy()))
      return "its inline assembly needs certain registers or constants";
  return "";
}

/// Those that CodeGenPrepare::optimizeCallInst replaces by their values. What
/// they guard may then be deleted too.
constexpr Intrinsic::ID LoweredByCodeGenPrepare[] = {
    Intrinsic::allow_runtime_check, Intrinsic::allow_ubsan_check,
    Intrinsic::experimental_widenable_condition,
    Intrinsic::launder_invariant_group, Intrinsic::strip_invariant_group};

static bool mayNeedLowering(const Instruction &I) {
  if (I.getType()->isScalableTy())
    return true;
  const auto *Call = dyn_cast<CallBase>(&I);
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  if (!Callee)
    return false;
  // A fortified call of unknown size becomes a plain one, which may be all that
  // the program links.
  return Callee->getName().ends_with("_chk") ||
         is_contained(LoweredByCodeGenPrepare, Callee->getIntrinsicID());
}

/// Whether blocks would be deleted or joined here. A dead one may call what
/// does not exist, and a joined one may end in a call to the runtime library.
static bool isUntidy(const BasicBlock &Block) {
  const Instruction *End = Block.getTerminator();
  const BasicBlock *Next = Block.getUniqueSuccessor();
  return (Next && Next->getUniquePredecessor()) ||
         (End->getNumSuccessors() > 1 && !isa<CallBase>(End) &&
          isa<Constant>(End->getOperand(0)->stripPointerCasts())) ||
         any_of(Block.phis(), [](const PHINode &Phi) {
           return isa_and_present<Constant>(Phi.hasConstantValue());
         });
}

/// Whether it stays, and so keeps a call before it from being a tail call.
static bool hasLastingEffect(const Instruction &I) {
  if (isa<IntrinsicInst>(I))
    return false;
  return !I.isTerminator() && I.mayWriteToMemory();
}

/// Whether a call is followed, on every path, by nothing but the function's
/// end. CodeGenPrepare may then bring the return to it.
static bool mayEndInTailCall(const Function &F) {
  SmallPtrSet<const BasicBlock *, 8> Quiet;
  SmallVector<const BasicBlock *> Work;
  for (const BasicBlock &Block : F)
    if (succ_empty(&Block))
      Work.push_back(&Block);
  while (!Work.empty()) {
    const BasicBlock *Block = Work.pop_back_val();
    if (Quiet.contains(Block) ||
        !all_of(successors(Block),
                [&](const BasicBlock *Next) { return Quiet.contains(Next); }))
      continue;
    bool IsQuiet = true;
    for (const Instruction &I : reverse(*Block)) {
      // Any intrinsic that makes code may become a call of the runtime library.
      if (const auto *Call = dyn_cast<CallInst>(&I);
          Call && Call->isTailCall() && !isAssumeLikeIntrinsic(Call))
        return true;
      if (hasLastingEffect(I)) {
        IsQuiet = false;
        break;
      }
    }
    if (IsQuiet) {
      Quiet.insert(Block);
      append_range(Work, predecessors(Block));
    }
  }
  return false;
}

StringRef compat::findNeedForCodeGenPrepare(const Function &F) {
  if (mayEndInTailCall(F))
    return "it may end in a tail call";
  if (any_of(instructions(F), mayNeedLowering))
    return "it has an operation that may need lowering";
  if (any_of(F, isUntidy))
    return "it has blocks that are to be deleted or joined";
  return "";
}

StringRef compat::findNeedForItsShape(const Function &F) {
  // What is computed later reads its operands later.
  auto IsBuiltinSetjmp = [](const Instruction &I) {
    const auto *Call = dyn_cast<IntrinsicInst>(&I);
    return Call && Call->getIntrinsicID() == Intrinsic::eh_sjlj_setjmp;
  };
  if (F.hasGC() || F.callsFunctionThatReturnsTwice() ||
      any_of(instructions(F), IsBuiltinSetjmp))
    return "a collector or longjmp may change its values";
  // Arm's passes for gathers and tail predication, and x86's for tiles, fail
  // on loops that are not as the vectoriser or the front end left them.
  auto IsMaskOrTile = [](Type *T) {
    return T->isX86_AMXTy() || (T->isVectorTy() && T->isIntOrIntVectorTy(1));
  };
  for (const Instruction &I : instructions(F))
    if (const auto *Call = dyn_cast<IntrinsicInst>(&I);
        Call && any_of(Call->getFunctionType()->subtypes(), IsMaskOrTile))
      return "its masks or tiles need the loops as they are";
  return "";
}

StringRef compat::findUseOfFrameRegister(const Function &F,
                                         const TargetMachine &TM) {
  auto IsOrdinary = [](CallingConv::ID Convention) {
    return is_contained({CallingConv::C, CallingConv::Fast}, Convention);
  };
  auto MayUseIt = [&](const Instruction &I) {
    const auto *Call = dyn_cast<CallBase>(&I);
    return Call && (Call->isInlineAsm() || !IsOrdinary(Call->getCallingConv()));
  };
  if (!IsOrdinary(F.getCallingConv()) || any_of(instructions(F), MayUseIt))
    return "its assembly or a calling convention may use that register";
  // Some kinds of handler save their state in it.
  if (F.hasFnAttribute("interrupt") || F.hasFnAttribute("signal") ||
      F.hasFnAttribute(Attribute::Naked))
    return "it has a prologue of its own";
  // As -ffixed-x8 does.
  if (TM.getSubtargetImpl(F)->getFeatureString().contains("+reserve"))
    return "some registers are reserved";
  return "";
}

bool compat::mayPipelineLoops(const Function &F, const TargetMachine &TM) {
  SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> BackEdges;
  FindFunctionBackedges(F, BackEdges);
  return !BackEdges.empty() && TM.getSubtargetImpl(F)->enableMachinePipeliner();
}
