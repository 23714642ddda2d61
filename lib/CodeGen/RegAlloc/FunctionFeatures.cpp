#include "RegAlloc/FunctionFeatures.h"
#include "RegAlloc/RangeFeatures.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/CodeGen/LiveIntervals.h"
#include "llvm/CodeGen/MachineBlockFrequencyInfo.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetLowering.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;
using namespace passport;

namespace {

/// Frequencies are in executions of the entry block.
struct Totals {
  float X86 = 0, AArch64 = 0, RISCV = 0, HasFrame = 0;
  float Instructions = 0, Blocks = 0, Calls = 0, Returns = 0, DeadEnds = 0;
  float LandingPads = 0;
  float Executed = 0, Accesses = 0, CallsMade = 0, Hottest = 0;
  float QuickExit = 0, CallFreeExit = 0;
  float Crossers = 0, UnusedCrossers = 0, ColdCrossers = 0, WarmCrossers = 0;
  float RareCrossers = 0, EntryCrossers = 0, MostCrossers = 0;
  float ConstantCrossers = 0, MostIntegers = 0;
  float HotIntegers = 0, HotOthers = 0, HotConstants = 0;
  float HasProfile = 0, HasLoop = 0, IsCrowded = 0, WantsSize = 0;
};

struct Column {
  const char *Name;
  float Totals::*Value;
};

} // namespace

constexpr Column Columns[] = {

#define FEATURE(NAME, MEMBER) {#NAME, &Totals::MEMBER},
#include "Model/FunctionFeatures.def"
};

static void addBlocks(const MachineFunction &MF, ArrayRef<float> Frequency,
                      Totals &T) {
  for (const MachineBasicBlock &Block : MF) {
    float Runs = Frequency[Block.getNumber()];
    ++T.Blocks;
    T.Returns += float(Block.isReturnBlock());
    T.DeadEnds += float(Block.succ_empty() && !Block.isReturnBlock());
    T.LandingPads += float(Block.isEHPad());
    T.Hottest = std::max(T.Hottest, Runs);
    unsigned Size = 0, Accesses = 0;
    for (const MachineInstr &MI : Block)
      if (!MI.isMetaInstruction()) {
        ++Size;
        Accesses += !MI.memoperands_empty();
      }
    T.Instructions += float(Size);
    T.Executed += Runs * float(Size);
    T.Accesses += Runs * float(Accesses);
  }
}

/// How likely a return is before any call, and before any loop as well. Such a
/// path needs no callee-saved register, if shrink wrapping gets its chance.
static void addExits(const MachineFunction &MF, const LiveIntervals &LIS,
                     ArrayRef<float> Frequency, Totals &T) {
  struct Reach {
    float Quick = 0, CallFree = 0;
    bool Seen = false;
  };
  SmallVector<Reach, 32> Reaches(MF.getNumBlockIDs());
  Reaches[MF.front().getNumber()] = {1, 1};
  for (const MachineBasicBlock *Block : ReversePostOrderTraversal(&MF)) {
    auto IsSeen = [&](const MachineBasicBlock *B) {
      return Reaches[B->getNumber()].Seen;
    };
    Reach &Here = Reaches[Block->getNumber()];
    if (!all_of(Block->predecessors(), IsSeen)) {
      Here.Quick = 0;
      T.HasLoop = 1;
    }
    Here.Seen = true;
    // A tail call is a return.
    if (LIS.getRegMaskSlotsInBlock(Block->getNumber()).size() >
        size_t(Block->isReturnBlock() && Block->back().isCall()))
      continue;
    if (Block->isReturnBlock()) {
      T.QuickExit += Here.Quick;
      T.CallFreeExit += Here.CallFree;
    }
    // What would go round a loop again leaves by the other edges.
    auto Probability = [&](auto Edge) {
      return IsSeen(*Edge) || Frequency[(*Edge)->getNumber()] == 0
                 ? 0
                 : float(Block->getSuccProbability(Edge).getNumerator());
    };
    float Forward = 0;
    for (const auto *E = Block->succ_begin(); E != Block->succ_end(); ++E)
      Forward += Probability(E);
    for (const auto *E = Block->succ_begin(); E != Block->succ_end(); ++E)
      if (float P = Probability(E); P > 0) {
        Reach &Next = Reaches[(*E)->getNumber()];
        Next.Quick += Here.Quick * P / Forward;
        Next.CallFree += Here.CallFree * P / Forward;
      }
  }
}

/// The greatest running total.
static float findPeak(ArrayRef<int> Changes) {
  int Total = 0, Peak = 0;
  for (int Change : Changes)
    Peak = std::max(Peak, Total += Change);
  return float(Peak);
}

static bool isConstant(const MachineFunction &MF, const LiveIntervals &LIS,
                       Register Reg) {
  return findConstant(Reg, LIS, *MF.getSubtarget().getInstrInfo());
}

/// The ranges that live across a call, and so want a callee-saved register.
static void addCrossers(const MachineFunction &MF, const LiveIntervals &LIS,
                        ArrayRef<float> Frequency, Totals &T) {
  ArrayRef<SlotIndex> Calls = LIS.getRegMaskSlots();
  SmallVector<double, 32> MadeBefore = {0};
  for (SlotIndex Call : Calls)
    MadeBefore.push_back(MadeBefore.back() +
                         Frequency[LIS.getMBBFromIndex(Call)->getNumber()]);
  T.Calls = float(Calls.size());
  T.CallsMade = float(MadeBefore.back());
  if (Calls.empty())
    return;

  const MachineRegisterInfo &MRI = MF.getRegInfo();
  SlotIndex EntryEnd = LIS.getMBBEndIdx(&MF.front());
  SmallVector<int, 32> Arrivals(Calls.size() + 1);
  for (unsigned Index : seq(MRI.getNumVirtRegs())) {
    Register Reg = Register::index2VirtReg(Index);
    if (MRI.reg_nodbg_empty(Reg) || !LIS.hasInterval(Reg))
      continue;
    const LiveInterval &Range = LIS.getInterval(Reg);
    std::optional<double> Crossings;
    for (const LiveRange::Segment &S : Range) {
      size_t First = upper_bound(Calls, S.start) - Calls.begin();
      if (First == Calls.size() || Calls[First] >= S.end)
        continue;
      size_t End = lower_bound(Calls, S.end) - Calls.begin();
      Crossings = Crossings.value_or(0) + MadeBefore[End] - MadeBefore[First];
      ++Arrivals[First];
      --Arrivals[End];
    }
    if (!Crossings)
      continue;
    // An integer, as the order of the operands must not matter.
    uint64_t Reads = 0;
    constexpr float Once = 1024;
    for (const MachineInstr &MI : MRI.use_nodbg_instructions(Reg))
      Reads += uint64_t(std::min(Frequency[MI.getParent()->getNumber()], Once) *
                        Once);
    ++T.Crossers;
    T.UnusedCrossers += float(float(Reads) < Once * 0.3F);
    T.ColdCrossers += float(float(Reads) < Once * 1.1F);
    T.WarmCrossers += float(float(Reads) < Once * 2.5F);
    T.RareCrossers += float(*Crossings < 0.7);
    T.ConstantCrossers += float(isConstant(MF, LIS, Reg));
    T.EntryCrossers += float(Range.beginIndex() < EntryEnd);
  }
  T.MostCrossers = findPeak(Arrivals);
}

/// How many ranges are live into a block: at most, and on average over the
/// executed blocks. Where hot code spills, any change is a gamble.
static void addPressure(const MachineFunction &MF, const LiveIntervals &LIS,
                        ArrayRef<float> Frequency, Totals &T) {
  SmallVector<SlotIndex, 32> Starts;
  SmallVector<double, 32> RunsBefore = {0};
  for (const MachineBasicBlock &Block : MF) {
    Starts.push_back(LIS.getMBBStartIdx(&Block));
    RunsBefore.push_back(RunsBefore.back() + Frequency[Block.getNumber()]);
  }
  const MachineRegisterInfo &MRI = MF.getRegInfo();
  const TargetRegisterInfo &TRI = *MRI.getTargetRegisterInfo();
  SmallVector<int, 32> Arrivals(Starts.size() + 1);
  const TargetLowering &Lowering = *MF.getSubtarget().getTargetLowering();
  MVT Word = Lowering.getPointerTy(MF.getDataLayout());
  const TargetRegisterClass *Integers =
      Lowering.isTypeLegal(Word) ? Lowering.getRegClassFor(Word) : nullptr;
  for (unsigned Index : seq(MRI.getNumVirtRegs())) {
    Register Reg = Register::index2VirtReg(Index);
    if (MRI.reg_nodbg_empty(Reg) || !LIS.hasInterval(Reg))
      continue;
    const LiveInterval &Range = LIS.getInterval(Reg);
    if (Range.empty() || LIS.intervalIsInOneMBB(Range))
      continue;
    bool IsInteger = MVT(*TRI.legalclasstypes_begin(*MRI.getRegClass(Reg)))
                         .isScalarInteger();
    double Runs = 0;
    for (const LiveRange::Segment &S : Range) {
      size_t First = lower_bound(Starts, S.start) - Starts.begin();
      size_t End = lower_bound(Starts, S.end) - Starts.begin();
      Runs += RunsBefore[End] - RunsBefore[First];
      Arrivals[First] += IsInteger;
      Arrivals[End] -= IsInteger;
    }
    auto Share = float(Runs / RunsBefore.back());
    (IsInteger ? T.HotIntegers : T.HotOthers) += Share;
    T.HotConstants += isConstant(MF, LIS, Reg) ? Share : 0;
  }
  T.MostIntegers = findPeak(Arrivals);
  T.IsCrowded =
      float(Integers &&
            T.MostIntegers >= float(count_if(*Integers, [&](MCPhysReg Reg) {
              return !MRI.isReserved(Reg);
            })));
}

std::vector<float>
passport::measureFunction(const MachineFunction &MF, const LiveIntervals &LIS,
                          const MachineBlockFrequencyInfo &Frequencies) {
  SmallVector<float, 32> Frequency(MF.getNumBlockIDs());
  for (const MachineBasicBlock &Block : MF)
    Frequency[Block.getNumber()] =
        float(Frequencies.getBlockFreqRelativeToEntryBlock(&Block));

  Totals T;
  Triple::ArchType Arch = MF.getTarget().getTargetTriple().getArch();
  T.X86 = float(Arch == Triple::x86_64);
  T.AArch64 = float(Arch == Triple::aarch64);
  T.RISCV = float(Arch == Triple::riscv64);
  T.HasFrame = float(MF.getFrameInfo().getObjectIndexEnd() > 0);
  T.HasProfile = float(MF.getFunction().hasProfileData());
  T.WantsSize = float(MF.getFunction().hasOptSize());
  addBlocks(MF, Frequency, T);
  addExits(MF, LIS, Frequency, T);
  addCrossers(MF, LIS, Frequency, T);
  addPressure(MF, LIS, Frequency, T);

  std::vector<float> Values;
  Values.reserve(std::size(Columns));
  for (const Column &C : Columns)
    Values.push_back(StringRef(C.Name).starts_with("log_")
                         ? roughLog2(1 + T.*C.Value)
                         : T.*C.Value);
  return Values;
}
