#include "Tuning/TrialRunner.h"
#include "Compat/Forks.h"
#include "RegAlloc/FunctionFeatures.h"
#include "Support/Diagnostics.h"
#include "Support/OutputFile.h"
#include "Tuning/Rehearsal.h"
#include "Tuning/Trial.h"
#include "Tuning/TunedModule.h"
#include "llvm/CodeGen/TargetPassConfig.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;
using namespace passport;

namespace {

class TrialRunner final : public TrialSelector {
public:
  TrialRunner(const TrialOptions &Opts, std::shared_ptr<const Model> Policies,
              std::shared_ptr<const TuningSource> Source, const Registry &R,
              Module &M)
      : TrialSelector(std::move(Policies)), Opts(Opts), R(R),
        Children(Opts.Jobs) {
    if (!Source)
      return;
    Known.emplace(std::move(Source), M,
                  [&R](Error E) { R.fail(std::move(E)); });
    for (const Function &F : M)
      if (F.hasOptSize() && F.hasName() && !F.isDeclarationForLinker())
        ForSize.insert(F.getName());
    if (!ForSize.empty() && !TargetPassConfig::hasLimitedCodeGenPipeline())
      Stage = R.getProvider<Rehearsal>(M);
    if (!Stage)
      ForSize.clear();
  }

  void end(MachineFunction &MF) override;

protected:
  Policy decide(const MachineFunction &MF, const LiveIntervals &LIS,
                const MachineBlockFrequencyInfo &Frequencies) override;

private:
  /// In a child, it returns the policy to run.
  Expected<Policy> tryAll(TrialRecord &Line, const MachineFunction &MF,
                          const MachineBlockFrequencyInfo &Frequencies);
  Error measureSizes();
  Expected<Stake> findStake(const MachineFunction &MF,
                            const MachineBlockFrequencyInfo &Frequencies);
  void write(const TrialRecord &Line) const;

  TrialOptions Opts;
  std::optional<TunedModule> Known;
  const Registry &R;
  Forks Children;
  /// The functions that ask to be small, until they are measured.
  StringSet<> ForSize;
  StringMap<std::vector<int64_t>> Bytes;
  Rehearsal *Stage = nullptr;
  /// Of the function in hand. A neutral policy's outcome is the heuristic's.
  std::optional<TrialRecord> Record;
  std::vector<std::optional<TrialOutcome>> Outcomes;
};

} // namespace

void TrialRunner::write(const TrialRecord &Line) const {
  // At once, so that a killed run loses only the function in hand.
  if (Error E = appendRecord(Opts.File, std::move(*toJSON(Line).getAsObject())))
    R.fail(std::move(E));
}

Expected<Stake>
TrialRunner::findStake(const MachineFunction &MF,
                       const MachineBlockFrequencyInfo &Frequencies) {
  const Function &F = MF.getFunction();
  if (!Known)
    return Stake::Much;
  // The score has no say in these.
  if (F.hasOptSize() || hasBlindFrequencies(F))
    return Stake::None;
  if (F.hasProfileData())
    return weigh(MF, Frequencies);
  TrialOutcome Stock;
  if (Error E = Children.start(Stock))
    return E;
  if (Children.isChild())
    return Stake::None;
  if (Error E = Children.wait())
    return E;
  return Stock.weigh();
}

/// Only an object file tells a function's size, so this is no work for a fork.
Error TrialRunner::measureSizes() {
  StringSet<> Names = std::exchange(ForSize, {});
  std::optional<uint64_t> StockTotal;
  Rehearsal::Sizes Got;
  for (unsigned I : seq(Own ? Own->countPolicies() : 0)) {
    auto Under = [&](StringRef) { return Policy{Own.get(), I}; };
    if (Error E = Stage->measureBytes(Names, Under).moveInto(Got))
      return E;
    StockTotal = StockTotal.value_or(Got.Total);
    // The first policy is the heuristic, which comes before it too.
    for (StringRef Name : Names.keys())
      Bytes[Name].resize(
          I + 2, Got.Functions.try_emplace(Name, UnknownSize).first->second);
  }
  if (!StockTotal)
    return Error::success();

  // A function may seem smaller only because more of it was outlined.
  auto Winner = [&](StringRef Name) {
    if (!Names.contains(Name))
      return Policy();
    ArrayRef Sizes = ArrayRef(Bytes[Name]).drop_front();
    return Policy{Own.get(), unsigned(min_element(Sizes) - Sizes.begin())};
  };
  if (Error E = Stage->measureBytes(Names, Winner).moveInto(Got))
    return E;
  for (StringRef Name : Names.keys())
    if (Got.Total > *StockTotal || Bytes[Name].front() == UnknownSize)
      Bytes[Name].resize(1);
  return Error::success();
}

/// Earlier releases judged by the score where it has no say.
static bool isMisjudged(const Tuning::Entry &Entry, const Function &F) {
  return Entry.getGain() > 0 && (F.hasOptSize() || hasBlindFrequencies(F));
}

Expected<Policy>
TrialRunner::tryAll(TrialRecord &Line, const MachineFunction &MF,
                    const MachineBlockFrequencyInfo &Frequencies) {
  if (Error E =
          Known ? checkFunctionsAreApart(MF.getTarget()) : Error::success())
    return E;
  if (Error E = findStake(MF, Frequencies).moveInto(Line.Worth))
    return E;
  if (Error E =
          ForSize.contains(MF.getName()) ? measureSizes() : Error::success())
    return E;
  Line.Bytes = Bytes.lookup(MF.getName());

  unsigned Count = Own && Line.Worth != Stake::None ? Own->countPolicies() : 0;
  if (Line.Worth == Stake::Little)
    Count = std::min(Count, FewPolicies);
  Outcomes.assign(Count, std::nullopt);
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
        any_of(Known->findNamesakes(MF.getFunction()), [&](const auto *Entry) {
          return Entry->first == Line.Key &&
                 !isMisjudged(Entry->second, MF.getFunction());
        });
  }
  if (IsKnown || (Opts.Until && std::time(nullptr) >= *Opts.Until)) {
    write(Line);
    return {};
  }
  if (!Known)
    append_range(Line.Features, measureFunction(MF, LIS, Frequencies));
  if (auto Calls = MF.getFunction().getEntryCount())
    Line.Calls = double(Calls->getCount());

  Expected<Policy> ToRun = tryAll(Line, MF, Frequencies);
  Record = std::move(Line);
  if (ToRun)
    return *ToRun;
  R.fail(createStringError("cannot try policies on function " +
                           quote(MF.getName()) + ": " +
                           toString(ToRun.takeError())));
  return {};
}

void TrialRunner::end(MachineFunction &MF) {
  if (!Record)
    return;
  TrialRecord Line = std::move(*Record);
  Record.reset();
  TrialOutcome Here = TrialOutcome::measure(MF);
  if (Children.isChild()) {
    if (MF.getProperties().hasFailedRegAlloc())
      Children.abandon();
    Children.exit(Here);
  }
  Here.addTo(Line);
  for (const std::optional<TrialOutcome> &Tried : Outcomes)
    Tried.value_or(Here).addTo(Line);
  write(Line);
}

void passport::addTrials(Registry &R, const TrialOptions &Opts,
                         std::shared_ptr<const Model> Policies,
                         std::shared_ptr<const TuningSource> Known) {
  R.addProvider<PolicySelector>([&R, Opts, Policies = std::move(Policies),
                                 Known = std::move(Known)](Module &M) {
    return std::make_unique<TrialRunner>(Opts, Policies, Known, R, M);
  });
  addTrialEnd(R);
}
