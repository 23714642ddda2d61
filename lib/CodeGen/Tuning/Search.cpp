#include "Tuning/Search.h"
#include "Compat/Release.h"
#include "Model/Policies.h"
#include "Support/BuildRecord.h"
#include "Tuning/Remark.h"
#include "Tuning/Replay.h"
#include "Tuning/SizeSearch.h"
#include "Tuning/Steering.h"
#include "Tuning/Trial.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;
using namespace passport;

/// Positions among the tuner's candidates. Each saved most on the training
/// programs, by counted execution, where those before it had not.
constexpr unsigned Order[] = {0, 11, 13, 12};

Model passport::getSearchCandidates() {
  return takePolicies(getEmbeddedCandidates(), Order);
}

// Each trial costs up to a compile, and all must fit in three. A profile spares
// many functions theirs, which leaves more for the rest.
unsigned passport::countSearched(const TrialRecord &Record) {
  bool IsProfiled = Record.Calls.has_value();
  if (Record.Worth == Stake::None ||
      (IsProfiled && Record.Worth == Stake::Little))
    return 1;
  if (Record.Spills)
    return IsProfiled ? std::size(Order) : 3;
  return Record.Saves ? 2 : 1;
}

namespace {

class Search final : public PolicySelector {
public:
  Search() : PolicySelector(std::make_shared<Model>(getSearchCandidates())) {}

  Error run(Module &M, const Registry &R);

protected:
  Policy decide(const MachineFunction &MF, const LiveIntervals &,
                const MachineBlockFrequencyInfo &) override;

private:
  Error runForSize(Module &M, const Registry &R, Replay *Tuned);
  Error runForSpeed(Module &M, const Registry &R, Replay *Tuned);

  Climbs Searched;
  SizePolicies ForSize;
  std::map<std::string, SizeOutcome> Sized;
};

} // namespace

static bool mayMatter(const Function &F) {
  return !F.isDeclarationForLinker() && F.hasName() && !F.hasOptSize() &&
         compat::getEntryCount(F) != 0U && !hasBlindFrequencies(F);
}

Error Search::run(Module &M, const Registry &R) {
  if (R.getTargetMachine().getOptLevel() == CodeGenOptLevel::None)
    return Error::success();
  if (Error E = checkFunctionsAreApart(R.getTargetMachine()))
    return E;
  Replay *Tuned = R.hasProvider<Replay>() ? R.getProvider<Replay>(M) : nullptr;
  if (Error E = runForSize(M, R, Tuned))
    return E;
  return runForSpeed(M, R, Tuned);
}

Error Search::runForSize(Module &M, const Registry &R, Replay *Tuned) {
  std::vector<const Function *> Small = listSmall(M, R.getTargetMachine());
  erase_if(Small, [&](const Function *F) { return Tuned && Tuned->knows(*F); });
  if (Small.empty())
    return Error::success();
  if (Error E = searchSizes(M, R, Small, ForSize, SearchedSizeRounds,
                            Tuned ? Tuned->getSized() : Treatments())
                    .moveInto(Sized))
    return E;
  BuildRecord Unread, &Counts = R.hasProvider<BuildRecord>()
                                    ? *R.getProvider<BuildRecord>(M)
                                    : Unread;
  for (const auto &[Name, Outcome] : Sized) {
    R.getProvider<PulledLevers>(M)->Of[M.getFunction(Name)] =
        Outcome.Winner.Levers;
    Counts.Unsized += !Outcome.Before;
    Counts.StockBytes += Outcome.Before;
    Counts.SavedBytes += Outcome.Before - Outcome.After;
  }
  return Error::success();
}

Error Search::runForSpeed(Module &M, const Registry &R, Replay *Tuned) {
  Assignment Stock;
  for (const Function &F : M)
    if (mayMatter(F) && !(Tuned && Tuned->knows(F)))
      Stock[F.getName().str()] = {};
  Rehearsal *Stage = Stock.empty() ? nullptr : R.getProvider<Rehearsal>(M);
  if (!Stage)
    return Error::success();
  auto Score = [&](const Assignment &Round) {
    Treatments Chosen;
    for (const auto &[Name, Tried] : Round)
      Chosen[Name].By = {Own.get(), Tried.Policy};
    return Stage->score(Chosen);
  };
  auto First = Score(Stock);
  if (!First)
    return First.takeError();
  for (const auto &[Name, Record] : *First)
    if (unsigned Count = countSearched(Record); Count > 1)
      Searched.try_emplace(Name, climbByScore(Record, Count));
  return climb(Searched, [&](const Assignment &Round) -> Expected<Measurement> {
    auto Records = Score(Round);
    if (!Records)
      return Records.takeError();
    Measurement Got;
    for (const auto &[Name, Record] : *Records)
      Got.Functions[Name] = Record.getCost(0);
    return Got;
  });
}

Policy Search::decide(const MachineFunction &MF, const LiveIntervals &,
                      const MachineBlockFrequencyInfo &) {
  if (auto Small = Sized.find(MF.getName().str()); Small != Sized.end()) {
    const SizeOutcome &Outcome = Small->second;
    remark<MachineOptimizationRemark>(
        MF, "passport-search", "Sized",
        " takes " + Twine(Outcome.After) + " bytes for stock's " +
            Twine(Outcome.Before) + ", by " +
            (Outcome.Winner.Policy
                 ? "size policy " + Twine(Outcome.Winner.Policy)
                 : "LLVM's heuristic") +
            printLevers(Outcome.Winner.Levers));
    return ForSize[Outcome.Winner.Policy];
  }
  auto Found = Searched.find(MF.getName().str());
  if (Found == Searched.end())
    return {};
  unsigned Winner = Found->second.getWinner().first.Policy;
  remark<MachineOptimizationRemark>(
      MF, "passport-search", "Searched",
      " is allocated by " +
          (Winner ? "candidate " + Twine(Winner) : "LLVM's heuristic") +
          ", the best of " + Twine(Found->second.getMeasured().size() + 1));
  return {Own.get(), Winner};
}

void passport::addSearch(Registry &R) {
  R.addProvider<PolicySelector>(
      [&R](Module &M) -> Expected<std::unique_ptr<Search>> {
        auto Made = std::make_unique<Search>();
        if (Error E = Made->run(M, R))
          return createStringError("-passport-search: " +
                                   toString(std::move(E)));
        return Made;
      });
}
