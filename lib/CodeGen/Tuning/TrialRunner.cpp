#include "Tuning/TrialRunner.h"
#include "Compat/Forks.h"
#include "RegAlloc/Frequencies.h"
#include "RegAlloc/FunctionFeatures.h"
#include "RegAlloc/ScoreFile.h"
#include "Support/Diagnostics.h"
#include "Support/OutputFile.h"
#include "Tuning/TrialRecord.h"
#include "Tuning/TunedModule.h"
#include "passport/Score.h"
#include "llvm/Analysis/ProfileSummaryInfo.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;
using namespace passport;

namespace {

struct Outcome {
  double Score = 0, Executed = 0;
  uint64_t Size = 0;
  unsigned Spills = 0, Saves = 0;
};

class TrialRunner final : public PolicySelector {
public:
  TrialRunner(const TrialOptions &Opts, std::shared_ptr<const Model> Policies,
              std::shared_ptr<const TuningSource> Source, const Registry &R,
              const Module &M)
      : PolicySelector(std::move(Policies)), Opts(Opts), R(R),
        Children(Opts.Jobs) {
    if (Source)
      Known.emplace(std::move(Source), M,
                    [&R](Error E) { R.fail(std::move(E)); });
  }

  void end(MachineFunction &MF);

protected:
  Policy decide(const MachineFunction &MF, const LiveIntervals &LIS,
                const MachineBlockFrequencyInfo &Frequencies) override;

private:
  /// In a child, it returns the policy to run.
  Expected<Policy> tryAll(const MachineFunction &MF,
                          const MachineBlockFrequencyInfo &Frequencies);
  Expected<unsigned> countWorthy(const MachineFunction &MF,
                                 const MachineBlockFrequencyInfo &Frequencies);
  void write(const TrialRecord &Line) const;

  TrialOptions Opts;
  std::optional<TunedModule> Known;
  const Registry &R;
  Forks Children;
  std::optional<ProfileSummaryInfo> Profile;
  /// Of the function in hand. A neutral policy's outcome is the heuristic's.
  std::optional<TrialRecord> Record;
  std::vector<std::optional<Outcome>> Outcomes;
};

struct EndTrial {
  static constexpr StringLiteral Name = TrialEndPass;
  static constexpr bool Mandatory = true;
  using Preserves = Analyses<AllAnalyses>;

  bool run(MachineFunction &MF, PolicySelector &Tried) {
    static_cast<TrialRunner &>(Tried).end(MF);
    return false;
  }
};

} // namespace

void TrialRunner::write(const TrialRecord &Line) const {
  // At once, so that a killed run loses only the function in hand.
  if (Error E = appendRecord(Opts.File, std::move(*toJSON(Line).getAsObject())))
    R.fail(std::move(E));
}

Expected<unsigned>
TrialRunner::countWorthy(const MachineFunction &MF,
                         const MachineBlockFrequencyInfo &Frequencies) {
  unsigned All = Own ? Own->countPolicies() : 0;
  unsigned Few = std::min(All, FewPolicies);
  if (!Known)
    return All;
  if (MF.getFunction().hasProfileData()) {
    uint64_t Hottest = 0;
    for (const MachineBasicBlock &Block : MF)
      Hottest = std::max(Hottest,
                         Frequencies.getBlockProfileCount(&Block).value_or(0));
    if (!Profile)
      Profile.emplace(*MF.getFunction().getParent());
    if (Hottest == 0)
      return 0;
    return Profile->isColdCount(Hottest) ? Few : All;
  }
  Outcome Stock;
  if (Error E = Children.start(Stock))
    return E;
  if (Children.isChild())
    return 0;
  if (Error E = Children.wait())
    return E;
  if (Stock.Spills)
    return All;
  return Stock.Saves ? Few : 0;
}

Expected<Policy>
TrialRunner::tryAll(const MachineFunction &MF,
                    const MachineBlockFrequencyInfo &Frequencies) {
  if (Known && MF.getTarget().Options.EnableIPRA)
    return createStringError("under -enable-ipra, each function's registers "
                             "depend on those of the others");
  Expected<unsigned> Count = countWorthy(MF, Frequencies);
  if (!Count)
    return Count.takeError();
  Outcomes.assign(*Count, std::nullopt);
  for (auto [Index, Result] : enumerate(Outcomes)) {
    if (Own->isNeutral(Index))
      continue;
    if (Error E = Children.start(Result.emplace()))
      return E;
    if (Children.isChild())
      return Policy{Own.get(), unsigned(Index)};
  }
  if (Error E = Children.isChild() ? Error::success() : Children.wait())
    return E;
  return Policy();
}

Policy TrialRunner::decide(const MachineFunction &MF, const LiveIntervals &LIS,
                           const MachineBlockFrequencyInfo &Frequencies) {
  // A child that has missed the end of its trial must start none of its own.
  if (Children.isChild())
    Children.abandon();
  TrialRecord Line;
  Line.Function = MF.getName();
  Line.Key = Tuning::getKey(MF);
  bool IsKnown = false;
  if (Known) {
    Line.Code = Known->getShape(MF.getFunction());
    Line.Target = MF.getTarget().getTargetTriple().str();
    Line.LacksPIC =
        MF.getFunction().getParent()->getPICLevel() != PICLevel::NotPIC &&
        !MF.getTarget().isPositionIndependent();
    IsKnown =
        any_of(Known->findNamesakes(MF.getFunction()),
               [&](const auto *Entry) { return Entry->first == Line.Key; });
  }
  if (IsKnown || (Opts.Until && std::time(nullptr) >= *Opts.Until)) {
    write(Line);
    return {};
  }
  if (!Known)
    append_range(Line.Features, measureFunction(MF, LIS, Frequencies));
  if (auto Calls = MF.getFunction().getEntryCount())
    Line.Calls = double(Calls->getCount());
  Record = std::move(Line);

  Expected<Policy> ToRun = tryAll(MF, Frequencies);
  if (ToRun)
    return *ToRun;
  R.fail(createStringError("cannot try policies on function " +
                           quote(MF.getName()) + ": " +
                           toString(ToRun.takeError())));
  return {};
}

static Outcome measure(MachineFunction &MF) {
  FreshFrequencies Frequencies(MF);
  Score Final = computeScore(MF, Frequencies.Blocks);
  Outcome O;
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

void TrialRunner::end(MachineFunction &MF) {
  if (!Record)
    return;
  TrialRecord Line = std::move(*Record);
  Record.reset();
  Outcome Here = measure(MF);
  if (Children.isChild()) {
    if (MF.getProperties().hasFailedRegAlloc())
      Children.abandon();
    Children.exit(Here);
  }
  Outcomes.insert(Outcomes.begin(), Here);
  for (const std::optional<Outcome> &Tried : Outcomes) {
    Outcome Result = Tried.value_or(Here);
    Line.Scores.push_back(Result.Score);
    Line.Executed.push_back(Result.Executed);
    Line.Sizes.push_back(int64_t(Result.Size));
  }
  Line.Spills = Here.Spills;
  Line.Saves = Here.Saves;
  write(Line);
}

void passport::addTrials(Registry &R, const TrialOptions &Opts,
                         std::shared_ptr<const Model> Policies,
                         std::shared_ptr<const TuningSource> Known) {
  R.addProvider<PolicySelector>([&R, Opts, Policies = std::move(Policies),
                                 Known = std::move(Known)](Module &M) {
    return std::make_unique<TrialRunner>(Opts, Policies, Known, R, M);
  });
  if (std::optional<Position> Point = findFinalPoint(R))
    R.addPass<EndTrial>(*Point);
}
