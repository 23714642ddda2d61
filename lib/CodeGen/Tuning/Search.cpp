#include "Tuning/Search.h"
#include "Model/Policies.h"
#include "Tuning/Rehearsal.h"
#include "Tuning/Remark.h"
#include "Tuning/Replay.h"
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
  if (!Record.Bytes.empty() || Record.Worth == Stake::None ||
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
  StringMap<TrialRecord> Records;
};

} // namespace

static bool mayMatter(const Function &F) {
  std::optional<Function::ProfileCount> Calls = F.getEntryCount();
  return !F.isDeclarationForLinker() && F.hasName() && !F.hasOptSize() &&
         (!Calls || Calls->getCount()) && !hasBlindFrequencies(F);
}

Error Search::run(Module &M, const Registry &R) {
  if (R.getTargetMachine().getOptLevel() == CodeGenOptLevel::None)
    return Error::success();
  if (Error E = checkFunctionsAreApart(R.getTargetMachine()))
    return E;
  Replay *Tuned = R.hasProvider<Replay>() ? R.getProvider<Replay>(M) : nullptr;
  StringSet<> Names;
  for (const Function &F : M)
    if (mayMatter(F) && !(Tuned && Tuned->knows(F)))
      Names.insert(F.getName());

  for (unsigned Index = 0; !Names.empty(); ++Index) {
    Rehearsal *Stage = R.getProvider<Rehearsal>(M);
    if (!Stage)
      break;
    if (Error E = Stage->score(Names, {Own.get(), Index}, Records))
      return E;
    StringSet<> Next;
    for (StringRef Name : Names.keys())
      if (auto Found = Records.find(Name);
          Found != Records.end() && Index + 1 < countSearched(Found->second))
        Next.insert(Name);
    Names = std::move(Next);
  }
  return Error::success();
}

Policy Search::decide(const MachineFunction &MF, const LiveIntervals &,
                      const MachineBlockFrequencyInfo &) {
  auto Found = Records.find(MF.getName());
  unsigned Count = Found == Records.end() ? 1 : countSearched(Found->second);
  if (Count == 1)
    return {};
  unsigned Winner = pickWinner(Found->second, Count);
  remark<MachineOptimizationRemark>(
      MF, "passport-search", "Searched",
      " is allocated by " +
          (Winner ? "candidate " + Twine(Winner) : "LLVM's heuristic") +
          ", the best of " + Twine(Count));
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
