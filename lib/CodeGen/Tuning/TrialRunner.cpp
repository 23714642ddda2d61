#include "Compat/Forks.h"
#include "Compat/Release.h"
#include "RegAlloc/FunctionFeatures.h"
#include "Support/Diagnostics.h"
#include "Support/OutputFile.h"
#include "Tuning/Levers.h"
#include "Tuning/Trial.h"
#include "Tuning/TuningSource.h"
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
        ForSize[F.getName().str()] = {};
    if (Own && !ForSize.empty() &&
        !TargetPassConfig::hasLimitedCodeGenPipeline())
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
  Assignment ForSize;
  /// Their records, as far as size goes.
  StringMap<TrialRecord> Sized;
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
  auto ByBytes = [&](const Assignment &Round) {
    return Stage->measureBytes(*Own, Round);
  };
  Assignment All = std::exchange(ForSize, {});
  Measurement Stock, Together;
  if (Error E = ByBytes(All).moveInto(Stock))
    return E;
  Climbs Searched;
  for (const std::string &Name : make_first_range(All))
    Searched.try_emplace(Name, Stock.get(Name), Own->countPolicies(),
                         getEveryLever());
  if (Error E = climb(Searched, ByBytes))
    return E;
  // A function may seem smaller only because more of it was outlined.
  for (auto &[Name, Chosen] : All)
    Chosen = Searched.at(Name).getWinner().first;
  if (Error E = ByBytes(All).moveInto(Together))
    return E;
  for (const auto &[Name, Own] : Searched) {
    TrialRecord &Line = Sized[Name];
    Line.Bytes = {int64_t(Stock.get(Name).Code)};
    if (Together.Total.Code > Stock.Total.Code || !Line.Bytes.front())
      continue;
    Line.Bytes.push_back(int64_t(Own.getWinner().second.Code));
    Line.Smallest = Own.getWinner().first.Policy;
  }
  return Error::success();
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
          ForSize.count(MF.getName().str()) ? measureSizes() : Error::success())
    return E;
  if (auto Found = Sized.find(MF.getName()); Found != Sized.end())
    std::tie(Line.Bytes, Line.Smallest) =
        std::tie(Found->second.Bytes, Found->second.Smallest);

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
        any_of(Known->findNamesakes(MF.getFunction()),
               [&](const auto *Entry) { return Entry->first == Line.Key; });
  }
  if (IsKnown ||
      (Opts.Until && std::time(nullptr) >= std::time_t(Opts.Until))) {
    write(Line);
    return {};
  }
  if (!Known)
    append_range(Line.Features, measureFunction(MF, LIS, Frequencies));
  if (auto Calls = compat::getEntryCount(MF.getFunction()))
    Line.Calls = double(*Calls);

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
