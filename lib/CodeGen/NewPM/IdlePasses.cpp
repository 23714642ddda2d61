#include "NewPM/IdlePasses.h"
#include "Compat/HostOptions.h"
#include "Compat/Release.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/CodeGen/LiveRegUnits.h"
#include "llvm/CodeGen/MachineConstantPool.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace passport;

template <typename UnitT, typename FnT>
static bool hasNone(UnitT &Unit, FnT IsWanted) {
  for (auto &Block : Unit)
    for (auto &Instruction : Block)
      if (IsWanted(Instruction))
        return false;
  return true;
}

static bool isVerified(const IdleSubject &S) {
  // The verifier matches each such call with one in another function.
  return S.IsVerified && !Intrinsic::getDeclarationIfExists(
                             S.IR.getParent(), Intrinsic::localrecover);
}

static bool hasNoPersonality(const IdleSubject &S) {
  return !S.IR.hasPersonalityFn();
}

static bool hasNoTags(const IdleSubject &S) {
  return !S.IR.hasFnAttribute(Attribute::SanitizeMemTag);
}

static bool hasNoSubprogram(const IdleSubject &S) {
  return !S.IR.getSubprogram();
}

static bool hasNoVectors(const IdleSubject &S) {
  auto IsVector = [](const Value *V) { return V->getType()->isVectorTy(); };
  return hasNone(S.IR, [&](Instruction &I) {
    return IsVector(&I) || (isa<CallBase, StoreInst, ExtractElementInst>(I) &&
                            any_of(I.operand_values(), IsVector));
  });
}

[[maybe_unused]] static bool joinsNoBooleans(const IdleSubject &S) {
  return none_of(S.IR, [](BasicBlock &Block) {
    return isa<PHINode>(Block.front()) &&
           Block.front().getType()->isIntOrIntVectorTy(1);
  });
}

static bool hasNoShuffles(const IdleSubject &S) {
  return hasNone(S.IR, IsaPred<ShuffleVectorInst>);
}

static bool callsNothingLike(Function &F, StringRef PartOfName) {
  return hasNone(F, [&](Instruction &I) {
    auto *Call = dyn_cast<CallInst>(&I);
    Function *Callee = Call ? Call->getCalledFunction() : nullptr;
    // A library's names are short, and C++'s are slow to search.
    return Callee && !Callee->isIntrinsic() &&
           Callee->getName().take_back(6).contains(PartOfName);
  });
}

[[maybe_unused]] static bool comparesNoMemory(const IdleSubject &S) {
  return callsNothingLike(S.IR, "cmp");
}

static bool takesNoRoots(const IdleSubject &S) {
  return callsNothingLike(S.IR, "sqrt");
}

/// The integer that constant hoisting sees in an operand, through any one cast.
static ConstantInt *findInteger(Value *Operand) {
  if (auto *Cast = dyn_cast<CastInst>(Operand))
    Operand = Cast->getOperand(0);
  else if (auto *Folded = dyn_cast<ConstantExpr>(Operand);
           Folded && Folded->isCast())
    Operand = Folded->getOperand(0);
  auto *Integer = dyn_cast<ConstantInt>(Operand);
  return Integer && !Integer->getType()->isVectorTy() ? Integer : nullptr;
}

static bool hasNoCostlyConstants(const IdleSubject &S) {
  using TTI = TargetTransformInfo;
  if (compat::findGivenOption("consthoist-gep"))
    return false;
  const TTI &Costs = S.FAM.getResult<TargetIRAnalysis>(S.IR);
  unsigned Uses = 0;
  return hasNone(S.IR, [&](Instruction &I) {
    for (Use &Operand : I.operands()) {
      ConstantInt *Integer = findInteger(Operand);
      if (!Integer || I.isCast())
        continue;
      auto *Call = dyn_cast<IntrinsicInst>(&I);
      unsigned At = Operand.getOperandNo();
      Uses += (Call ? Costs.getIntImmCostIntrin(
                          Call->getIntrinsicID(), At, Integer->getValue(),
                          Integer->getType(), TTI::TCK_SizeAndLatency)
                    : Costs.getIntImmCostInst(
                          I.getOpcode(), At, Integer->getValue(),
                          Integer->getType(), TTI::TCK_SizeAndLatency, &I)) >
              TTI::TCC_Basic;
    }
    return Uses > 1;
  });
}

static bool hasNoLifetimes(const IdleSubject &S) {
  return S.Code->getFrameInfo().getObjectIndexEnd() == 0 ||
         hasNone(*S.Code, std::mem_fn(&MachineInstr::isLifetimeMarker));
}

static bool hasNoConstantPool(const IdleSubject &S) {
  return S.Code->getConstantPool()->isEmpty();
}

static bool clobbersNothingEarly(const IdleSubject &S) {
  // Without lanes to track, the pass costs no more than this test.
  if (!S.Code->getRegInfo().subRegLivenessEnabled())
    return false;
  return hasNone(*S.Code, [](const MachineInstr &MI) {
    return any_of(MI.operands(), [](const MachineOperand &MO) {
      return MO.isReg() &&
             (MO.isEarlyClobber() || (MO.isTied() && !MO.getReg()));
    });
  });
}

static bool hardensNoLoads(const IdleSubject &S) {
  const TargetSubtargetInfo &Target = S.Code->getSubtarget();
  ArrayRef<SubtargetFeatureKV> All = Target.getAllProcessorFeatures();
  StringRef Name = "lvi-load-hardening";
  const SubtargetFeatureKV *Found = lower_bound(All, Name);
  return Found != All.end() && compat::nameOf(*Found) == Name &&
         !Target.hasFeature(Found->Value);
}

static bool needsFrameAtOnce(const MachineFunction &MF) {
  const TargetSubtargetInfo &Target = MF.getSubtarget();
  LiveRegUnits Saved(*Target.getRegisterInfo());
  for (const MCPhysReg *R = MF.getRegInfo().getCalleeSavedRegs(); *R; ++R)
    Saved.addReg(*R);
  auto NeedsFrame = [&](const MachineOperand &MO) {
    return MO.isFI() || (MO.isReg() && MO.isDef() && MO.getReg().isPhysical() &&
                         !Saved.available(MO.getReg()));
  };
  return any_of(MF.front(), [&](const MachineInstr &MI) {
    return Target.getInstrInfo()->isFrameInstr(MI) ||
           (!MI.isDebugInstr() && any_of(MI.operands(), NeedsFrame));
  });
}

/// Shrink wrapping reads a block up to its first call frame, and its
/// terminators. At a register mask it asks the target what to save, and some
/// targets then make stack slots.
static bool hasMaskOutsideFrame(const MachineBasicBlock &Block) {
  const TargetInstrInfo &TII =
      *Block.getParent()->getSubtarget().getInstrInfo();
  bool InFrame = false;
  for (const MachineInstr &MI : Block) {
    if (TII.isFrameInstr(MI))
      InFrame = TII.isFrameSetup(MI);
    else if ((!InFrame || MI.isTerminator()) &&
             any_of(MI.operands(), std::mem_fn(&MachineOperand::isRegMask)))
      return true;
  }
  return false;
}

static bool hasFixedPrologue(const IdleSubject &S) {
  // The pass remarks on graphs that it cannot handle.
  LLVMContext &Context = S.IR.getContext();
  const MachineFunction &MF = *S.Code;
  return !Context.getLLVMRemarkStreamer() &&
         !Context.getDiagHandlerPtr()->isAnyRemarkEnabled("shrink-wrap") &&
         !MF.empty() && MF.front().pred_empty() &&
         (&MF.front() == &MF.back() || needsFrameAtOnce(MF)) &&
         none_of(MF, hasMaskOutsideFrame);
}

static bool hasChoiceOfDomain(const TargetInstrInfo &TII,
                              const MachineInstr &MI) {
  auto [Domain, Others] = TII.getExecutionDomain(MI);
  return Domain && Others;
}

static bool hasNoChoiceOfDomain(const IdleSubject &S) {
  const TargetInstrInfo &TII = *S.Code->getSubtarget().getInstrInfo();
  return hasNone(*S.Code, [&](const MachineInstr &MI) {
    return hasChoiceOfDomain(TII, MI);
  });
}

/// The pass asks for definitions only to sort one instruction's vector inputs.
static bool choosesByOneInput(const IdleSubject &S) {
  const TargetInstrInfo &TII = *S.Code->getSubtarget().getInstrInfo();
  const TargetRegisterInfo &TRI = *S.Code->getSubtarget().getRegisterInfo();
  return hasNone(*S.Code, [&](const MachineInstr &MI) {
    if (!hasChoiceOfDomain(TII, MI))
      return false;
    Register First;
    for (const MachineOperand &Input : MI.explicit_uses())
      if (Input.isReg() && Input.getReg() &&
          StringRef(TRI.getName(Input.getReg())).substr(1, 2) == "MM")
        if (Register Last = std::exchange(First, Input.getReg());
            Last && Last != First)
          return true;
    return false;
  });
}

static bool hasNoFalseDependences(const IdleSubject &S) {
  const TargetInstrInfo &TII = *S.Code->getSubtarget().getInstrInfo();
  const TargetRegisterInfo *TRI = S.Code->getSubtarget().getRegisterInfo();
  return hasNone(*S.Code, [&](const MachineInstr &MI) {
    if (MI.isDebugInstr())
      return false;
    // These are the operands that the pass asks the target about.
    const MCInstrDesc &Form = MI.getDesc();
    unsigned Defs = MI.isVariadic() ? MI.getNumOperands() : Form.getNumDefs();
    for (unsigned I : seq(std::max(Defs, Form.getNumOperands()))) {
      const MachineOperand &MO = MI.getOperand(I);
      if (MO.isReg() && MO.getReg() &&
          (MO.isUse()
               ? MO.isUndef() && I < Form.getNumOperands() &&
                     TII.getUndefRegClearance(MI, I, TRI)
               : I < Defs && TII.getPartialRegUpdateClearance(MI, I, TRI)))
        return true;
    }
    return false;
  });
}

constexpr StringLiteral OnlyVectors =
    "no vector is made, passed, stored or read, and it matches only those";

constexpr IdlePass Table[] = {
#include "IdleRules.def"
};

ArrayRef<IdlePass> passport::getIdlePasses() { return Table; }

const IdlePass *passport::findIdlePass(StringRef Name) {
  const IdlePass *Found =
      find_if(Table, [&](const IdlePass &P) { return P.Name == Name; });
  return Found == std::end(Table) ? nullptr : Found;
}

bool passport::isPureAnalysis(StringRef Name) {
  static constexpr StringLiteral Names[] = {"aa",
                                            "basic-aa",
                                            "domtree",
                                            "lazy-block-freq",
                                            "lazy-branch-prob",
                                            "loops",
                                            "machine-domfrontier",
                                            "machinedomtree",
                                            "machinepostdomtree",
                                            "opt-remark-emitter",
                                            "reaching-defs-analysis",
                                            "slotindexes"};
  return is_contained(Names, Name);
}
