#include "Compat/Forks.h"
#include "Compat/Release.h"
#include "RegAlloc/FunctionFeatures.h"
#include "Support/Diagnostics.h"
#include "Support/OutputFile.h"
#include "Tuning/SizeSearch.h"
#include "Tuning/Trial.h"
#include "Tuning/TuningSource.h"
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
  }

  /// Only an object file tells a size, so this is no work for a fork.
  Error trySizes(Module &M);
  void end(MachineFunction &MF) override;

protected:
  Policy decide(const MachineFunction &MF, const LiveIntervals &LIS,
                const MachineBlockFrequencyInfo &Frequencies) override;

private:
  /// In a child, it returns the policy to run.
  Expected<Policy> tryAll(TrialRecord &Line, const MachineFunction &MF,
                          const MachineBlockFrequencyInfo &Frequencies);
  /// All but its hash and its trials.
  TrialRecord describe(const Function &F) const;
  bool isKnown(const Function &F, const Tuning::Key &Key);
  bool isLate() const {
    return Opts.Until && std::time(nullptr) >= std::time_t(Opts.Until);
  }
  Expected<Stake> findStake(const MachineFunction &MF,
                            const MachineBlockFrequencyInfo &Frequencies);
  void write(const TrialRecord &Line) const;

  TrialOptions Opts;
  std::optional<TunedModule> Known;
  const Registry &R;
  Forks Children;
  /// Those that ask to be small, whose records are written.
  SmallPtrSet<const Function *, 8> Sized;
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

TrialRecord TrialRunner::describe(const Function &F) const {
  TrialRecord Line;
  Line.Function = F.getName();
  if (!Known)
    return Line;
  const TargetMachine &TM = R.getTargetMachine();
  Line.Code = Known->getShape(F);
  Line.Target = TM.getTargetTriple().str();
  Line.LacksPIC = F.getParent()->getPICLevel() != PICLevel::NotPIC &&
                  !TM.isPositionIndependent();
  return Line;
}

bool TrialRunner::isKnown(const Function &F, const Tuning::Key &Key) {
  return Known && any_of(Known->findNamesakes(F), [&](const auto *Entry) {
           return Entry->first == Key;
         });
}

Error TrialRunner::trySizes(Module &M) {
  const TargetMachine &TM = R.getTargetMachine();
  std::vector<const Function *> Small = listSmall(M, TM);
  if (!Known || Small.empty())
    return Error::success();
  if (Error E = checkFunctionsAreApart(TM))
    return E;
  auto GetKey = [Hash = hashSmall(M, TM)](const Function *F) {
    return Tuning::Key(getKeyName(F->getName()), Hash);
  };
  bool Tries = Own && !isLate() && !all_of(Small, [&](const Function *F) {
                 return isKnown(*F, GetKey(F));
               });
  std::map<std::string, SizeOutcome> Outcomes;
  if (Tries)
    if (Error E =
            searchSizes(M, R, Small, SizePolicies(Own.get()),
                        Opts.AsSearch ? SearchedSizeRounds : TunedSizeRounds)
                .moveInto(Outcomes))
      return E;
  for (const Function *F : Small) {
    TrialRecord Line = describe(*F);
    Line.Key = GetKey(F);
    if (Tries)
      Line.Size = Outcomes[Line.Function];
    write(Line);
    Sized.insert(F);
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
  if (Sized.contains(&MF.getFunction()))
    return {};
  TrialRecord Line = describe(MF.getFunction());
  Line.Key = Tuning::getKey(MF);
  if (isKnown(MF.getFunction(), Line.Key) || isLate()) {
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
  R.addProvider<PolicySelector>(
      [&R, Opts, Policies = std::move(Policies), Known = std::move(Known)](
          Module &M) -> Expected<std::unique_ptr<TrialRunner>> {
        auto Made = std::make_unique<TrialRunner>(Opts, Policies, Known, R, M);
        if (Error E = Made->trySizes(M))
          return E;
        return Made;
      });
  addTrialEnd(R);
}
