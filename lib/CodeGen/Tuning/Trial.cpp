#include "Tuning/Trial.h"
#include "RegAlloc/Frequencies.h"
#include "RegAlloc/ScoreFile.h"
#include "Tuning/Heat.h"
#include "Tuning/Levers.h"
#include "passport/Score.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;
using namespace passport;

TrialOutcome TrialOutcome::measure(MachineFunction &MF) {
  FreshFrequencies Frequencies(MF);
  passport::Score Final = computeScore(MF, Frequencies.Blocks);
  TrialOutcome O;
  O.Score = Final.Value;
  O.Spills = Final.Spills;
  for (const MachineBasicBlock &Block : MF) {
    size_t Size = count_if(
        Block, [](const MachineInstr &MI) { return !MI.isMetaInstruction(); });
    O.Size += Size;
    O.Executed += double(Size) *
                  Frequencies.Blocks.getBlockFreqRelativeToEntryBlock(&Block);
  }
  // The callee-saved registers that the allocator chose to use.
  MCRegister Link = MF.getSubtarget().getRegisterInfo()->getRARegister();
  for (const CalleeSavedInfo &S : MF.getFrameInfo().getCalleeSavedInfo())
    O.Saves += S.getReg() != Link && !MF.getRegInfo().isReserved(S.getReg());
  return O;
}

Stake TrialOutcome::weigh() const {
  if (Spills)
    return Stake::Much;
  return Saves ? Stake::Little : Stake::None;
}

void TrialOutcome::addTo(TrialRecord &Record) const {
  if (Record.Scores.empty()) {
    Record.Spills = Spills;
    Record.Saves = Saves;
  }
  Record.Scores.push_back(Score);
  Record.Executed.push_back(Executed);
  Record.Sizes.push_back(int64_t(Size));
}

bool passport::hasBlindFrequencies(const Function &F) {
  return !F.hasProfileData() && any_of(F, [](const BasicBlock &Block) {
    return isa<IndirectBrInst>(Block.getTerminator());
  });
}

Error passport::checkFunctionsAreApart(const TargetMachine &TM) {
  if (!TM.Options.EnableIPRA)
    return Error::success();
  return createStringError(
      "under -enable-ipra, which some targets have by default, each function's "
      "registers depend on those of the others; give -enable-ipra=false");
}

// The score gives no weight to most instructions, so a policy could lower it
// with many more of them. The climb counts those too, but the score itself must
// fall.
Climb passport::climbByScore(const TrialRecord &Record, unsigned Policies) {
  Cost Stock = Record.getCost(0);
  return {Stock, Policies, getEveryLever(),
          [Stock](Cost Got) { return Got.Data < Stock.Data * (1 - Rounding); }};
}

/// A loop that is made after the profile is read may have no weights, as for
/// the odd turns of an unrolled one. LLVM then guesses 32 turns, which can
/// drown all that the profile says.
static bool isMostlyGuessed(Function &F) {
  Heat Runs(F);
  double All = 0, Guessed = 0;
  for (const BasicBlock &Block : F) {
    double Work = Runs.of(&Block) * double(Block.size());
    All += Work;
    if (const Loop *L = Runs.Loops.getLoopFor(&Block))
      if (const BasicBlock *End = L->getExitingBlock();
          End && !End->getTerminator()->hasMetadata(LLVMContext::MD_prof))
        Guessed += Work;
  }
  return 2 * Guessed > All;
}

Stake TrialSelector::weigh(const MachineFunction &MF,
                           const MachineBlockFrequencyInfo &Frequencies) {
  uint64_t Hottest = 0;
  for (const MachineBasicBlock &Block : MF)
    Hottest =
        std::max(Hottest, Frequencies.getBlockProfileCount(&Block).value_or(0));
  if (!Profile)
    Profile.emplace(*MF.getFunction().getParent());
  if (Hottest == 0 || isMostlyGuessed(const_cast<Function &>(MF.getFunction())))
    return Stake::None;
  return Profile->isColdCount(Hottest) ? Stake::Little : Stake::Much;
}

namespace {
struct EndTrial {
  static constexpr StringLiteral Name = TrialEndPass;
  static constexpr bool Mandatory = true;
  using Preserves = Analyses<AllAnalyses>;

  bool run(MachineFunction &MF, PolicySelector &Tried) {
    static_cast<TrialSelector &>(Tried).end(MF);
    return false;
  }
};
} // namespace

void passport::addTrialEnd(Registry &R) {
  if (std::optional<Position> Point = findFinalPoint(R))
    R.addPass<EndTrial>(*Point);
}
