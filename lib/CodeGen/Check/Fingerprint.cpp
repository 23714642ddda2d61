#include "Check/Fingerprint.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/MachineStableHash.h"
#include "llvm/IR/StructuralHash.h"

using namespace llvm;

uint64_t passport::fingerprint(const Function &F) {
  return stable_hash_combine(StructuralHash(F, /*DetailedHash=*/true),
                             xxh3_64bits(F.getSectionPrefix().value_or("")));
}

namespace {

class MachineHasher {
public:
  explicit MachineHasher(const MachineFunction &MF);
  uint64_t get() const { return stable_hash_combine(Words); }

private:
  template <typename... Ts> void add(Ts... Values) {
    (Words.push_back(stable_hash(Values)), ...);
  }

  void addOperand(const MachineOperand &Op);
  void addBlock(const MachineBasicBlock &Block);

  SmallVector<stable_hash, 1024> Words;
  /// Blocks by position, as renumbering them changes nothing.
  DenseMap<const MachineBasicBlock *, unsigned> Positions;
};

} // namespace

MachineHasher::MachineHasher(const MachineFunction &MF) {
  for (const MachineBasicBlock &Block : MF)
    Positions.try_emplace(&Block, Positions.size());
  for (const MachineBasicBlock &Block : MF)
    addBlock(Block);

  const MachineRegisterInfo &MRI = MF.getRegInfo();
  for (unsigned I : seq(MRI.getNumVirtRegs())) {
    Register Reg = Register::index2VirtReg(I);
    if (const auto *Class = MRI.getRegClassOrNull(Reg);
        Class && !MRI.reg_empty(Reg))
      add(I, Class->getID());
  }
  const MachineFrameInfo &Frame = MF.getFrameInfo();
  add(Frame.getStackSize(), Frame.getStackProtectorIndex());
  for (int I : seq(Frame.getObjectIndexBegin(), Frame.getObjectIndexEnd()))
    if (!Frame.isDeadObjectIndex(I))
      add(I, Frame.getObjectSize(I), Frame.getObjectOffset(I),
          Frame.getObjectAlign(I).value(), Frame.getObjectSSPLayout(I));
}

void MachineHasher::addOperand(const MachineOperand &Op) {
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
  else
    add(stableHashValue(Op));
}

void MachineHasher::addBlock(const MachineBasicBlock &Block) {
  add(Block.getAlignment().value(), Block.succ_size());
  for (const auto *Next = Block.succ_begin(); Next != Block.succ_end(); ++Next)
    add(Positions.lookup(*Next), Block.getSuccProbability(Next).getNumerator());
  for (const auto &LiveIn : Block.liveins_dbg())
    add(LiveIn.PhysReg.id());
  for (const MachineInstr &MI : Block.instrs()) {

    add(MI.getOpcode(), MI.getFlags(),
        MI.getDebugLoc() ? MI.getDebugLoc().getLine() : 0);
    for (const MachineOperand &Op : MI.operands())
      addOperand(Op);
  }
}

uint64_t passport::fingerprint(const MachineFunction &MF) {
  return MachineHasher(MF).get();
}
