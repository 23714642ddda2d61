#include "Check/Fingerprint.h"
#include "Compat/Release.h"
#include "llvm/CodeGen/MachineConstantPool.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/MachineJumpTableInfo.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/MachineStableHash.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/StructuralHash.h"

using namespace llvm;

static stable_hash hashAttributes(AttributeList List) {
  SmallVector<stable_hash> Words;
  for (AttributeSet Set : List)
    for (Attribute A : Set)
      if (A.isStringAttribute())
        append_values(Words, xxh3_64bits(A.getKindAsString()),
                      xxh3_64bits(A.getValueAsString()));
      else
        append_values(Words, stable_hash(A.getKindAsEnum()),
                      A.isIntAttribute() ? A.getValueAsInt() : 0);
  return stable_hash_combine(Words);
}

/// Each attachment's kind, and the numbers in it, such as branch weights.
template <typename T>
static void addMetadata(const T &Holder, SmallVectorImpl<stable_hash> &Words) {
  SmallVector<std::pair<unsigned, MDNode *>, 4> Attached;
  Holder.getAllMetadata(Attached);
  for (auto [Kind, Node] : Attached) {
    append_values(Words, Kind, Node->getNumOperands());
    for (const MDOperand &Op : Node->operands())
      if (auto *Number = mdconst::dyn_extract_or_null<ConstantInt>(Op))
        Words.push_back(Number->getLimitedValue());
  }
}

uint64_t passport::fingerprint(const Function &F) {
  SmallVector<stable_hash, 256> Words = {
      StructuralHash(F, /*DetailedHash=*/true),
      xxh3_64bits(F.getSectionPrefix().value_or("")),
      xxh3_64bits(F.getSection()),
      hashAttributes(F.getAttributes()),
      F.getAlign().valueOrOne().value(),
      F.getLinkage(),
      F.getCallingConv()};
  addMetadata(F, Words);
  for (const Instruction &I : instructions(F)) {
    Words.push_back(I.getRawSubclassOptionalData());
    addMetadata(I, Words);
    if (const auto *Call = dyn_cast<CallBase>(&I))
      append_values(Words, hashAttributes(Call->getAttributes()),
                    Call->isTailCall());
    else if (const auto *Slot = dyn_cast<AllocaInst>(&I))
      Words.push_back(Slot->getAlign().value());
    else if (isa<LoadInst, StoreInst>(I))
      append_values(Words, getLoadStoreAlignment(&I).value(), I.isVolatile());
  }
  return stable_hash_combine(Words);
}

uint64_t passport::fingerprintGlobals(const Module &M) {
  SmallVector<stable_hash, 256> Words = {xxh3_64bits(compat::getInlineAsm(M))};
  for (const NamedMDNode &List : M.named_metadata())
    Words.push_back(List.getNumOperands());
  for (const GlobalValue &Value : M.global_values())
    append_values(Words, xxh3_64bits(Value.getName()), Value.getLinkage(),
                  Value.getVisibility());
  for (const GlobalVariable &Variable : M.globals())
    append_values(Words, StructuralHash(Variable), Variable.isConstant(),
                  Variable.getAlign().valueOrOne().value(),
                  xxh3_64bits(Variable.getSection()));
  return stable_hash_combine(Words);
}

uint64_t passport::fingerprint(const Module &M) {
  uint64_t Hash = fingerprintGlobals(M);
  for (const Function &F : M)
    Hash = stable_hash_combine(Hash, fingerprint(F));
  return Hash;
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
  add(MF.getAlignment().value(), MF.getConstantPool()->getConstants().size(),
      MF.hasBBSections());
  if (const MachineJumpTableInfo *Tables = MF.getJumpTableInfo())
    for (const MachineJumpTableEntry &Table : Tables->getJumpTables())
      for (const MachineBasicBlock *Target : Table.MBBs)
        add(Positions.lookup(Target));

  const MachineFrameInfo &Frame = MF.getFrameInfo();
  add(Frame.getStackSize(), Frame.getStackProtectorIndex());
  for (const auto *Points :
       {&Frame.getSavePoints(), &Frame.getRestorePoints()}) {
    // Their order is that of their addresses.
    uint64_t Sum = 0;
    for (const MachineBasicBlock *Block : make_first_range(*Points))
      Sum += stable_hash_combine(Positions.lookup(Block), 1);
    add(Sum);
  }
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
  add(Block.getAlignment().value(), Block.succ_size(),
      Block.getMaxBytesForAlignment(), Block.isEHPad(), Block.hasAddressTaken(),
      Block.hasLabelMustBeEmitted(), Block.getSectionID().Type,
      Block.getSectionID().Number);
  for (const auto *Next = Block.succ_begin(); Next != Block.succ_end(); ++Next)
    add(Positions.lookup(*Next), Block.getSuccProbability(Next).getNumerator());
  for (const auto &LiveIn : Block.liveins_dbg())
    add(LiveIn.PhysReg.id());
  for (const MachineInstr &MI : Block.instrs()) {
    add(MI.getOpcode(), MI.getFlags(), MI.getNumMemOperands(), MI.getCFIType(),
        MI.getPreInstrSymbol() != nullptr, MI.getPostInstrSymbol() != nullptr);
    if (const DILocation *At = MI.getDebugLoc())
      add(At->getLine(), At->getColumn(), At->getDiscriminator());
    for (const MachineOperand &Op : MI.operands())
      addOperand(Op);
  }
}

uint64_t passport::fingerprint(const MachineFunction &MF) {
  return MachineHasher(MF).get();
}
