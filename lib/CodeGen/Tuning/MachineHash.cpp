// The exact code that an entry was measured on. The hash covers what allocation
// depends on, the subtarget too, and nothing that debug information or the host
// change. Users' files hold it, so it must stay as it is.

#include "Compat/Release.h"
#include "Tuning/Identity.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/MachineStableHash.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;
using namespace passport;

namespace {
class AllocationHasher {
public:
  explicit AllocationHasher(const MachineFunction &MF);
  uint64_t get() const { return stable_hash_combine(Words); }

private:
  template <typename... Ts> void add(Ts... Values) {
    (Words.push_back(stable_hash(Values)), ...);
  }
  void addSettings(const MachineFunction &MF);
  void addOperand(const MachineOperand &Op);
  void addBlock(const MachineBasicBlock &Block);

  SmallVector<stable_hash, 1024> Words;
  DenseMap<const MachineBasicBlock *, unsigned> Positions;
};
} // namespace

AllocationHasher::AllocationHasher(const MachineFunction &MF) {
  addSettings(MF);
  for (const MachineBasicBlock &Block : MF)
    Positions.try_emplace(&Block, Positions.size());
  for (const MachineBasicBlock &Block : MF)
    addBlock(Block);

  const MachineRegisterInfo &MRI = MF.getRegInfo();
  for (unsigned I : seq(MRI.getNumVirtRegs())) {
    Register Reg = Register::index2VirtReg(I);
    if (const auto *Class = MRI.getRegClassOrNull(Reg);
        Class && !MRI.reg_nodbg_empty(Reg))
      add(I, Class->getID());
  }

  const MachineFrameInfo &Frame = MF.getFrameInfo();
  add(Frame.getStackSize(), Frame.getStackProtectorIndex());
  for (int I : seq(Frame.getObjectIndexBegin(), Frame.getObjectIndexEnd()))
    if (!Frame.isDeadObjectIndex(I))
      add(I, Frame.getObjectSize(I), Frame.getObjectOffset(I),
          Frame.getObjectAlign(I).value(), Frame.getObjectSSPLayout(I));
}

void AllocationHasher::addSettings(const MachineFunction &MF) {
  const Function &F = MF.getFunction();
  add(xxh3_64bits(
          Triple::getArchTypeName(MF.getTarget().getTargetTriple().getArch())),
      F.getCallingConv(), F.hasOptSize());
  // A function that never ran is not worth tuning, until it does.
  if (std::optional<uint64_t> Calls = compat::getEntryCount(F))
    add(*Calls != 0);
  const FeatureBitset &Features = MF.getSubtarget().getFeatureBits();
  for (unsigned I : seq(Features.size()))
    if (Features[I])
      add(I);
  for (unsigned Reg : MF.getRegInfo().getReservedRegs().set_bits())
    add(Reg);
}

void AllocationHasher::addOperand(const MachineOperand &Op) {
  if (Op.isReg())
    add(Op.getReg().id(), Op.getSubReg(),
        Op.isDef() + (2 * Op.isImplicit()) + (4 * Op.isKill()) +
            (8 * Op.isDead()) + (16 * Op.isUndef()));
  else if (Op.isImm())
    add(Op.getImm());
  else if (Op.isMBB())
    add(Positions.lookup(Op.getMBB()));
  else if (Op.isCPI())
    add(Op.getIndex(), Op.getOffset());
  // Labels are numbered through the module.
  else if (!Op.isMCSymbol())
    add(stableHashValue(Op));
}

void AllocationHasher::addBlock(const MachineBasicBlock &Block) {
  add(Block.getAlignment().value(), Block.succ_size());
  for (const auto *Next = Block.succ_begin(); Next != Block.succ_end(); ++Next)
    add(Positions.lookup(*Next), Block.getSuccProbability(Next).getNumerator());
  for (const auto &LiveIn : Block.liveins_dbg())
    add(LiveIn.PhysReg.id());
  for (const MachineInstr &MI : Block.instrs()) {
    if (MI.isDebugOrPseudoInstr())
      continue;
    add(MI.getOpcode(), MI.getFlags(), 0);
    for (const MachineOperand &Op : MI.operands())
      addOperand(Op);
  }
}

Tuning::Key Tuning::getKey(const MachineFunction &MF) {
  return {getKeyName(MF.getName()), AllocationHasher(MF).get()};
}
