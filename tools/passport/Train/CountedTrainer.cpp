#include "Train/CountedTrainer.h"
#include "Judge/ScoreJudge.h"
#include "Model/Inputs.h"
#include "Support/Files.h"
#include "llvm/ADT/Sequence.h"

using namespace llvm;
using namespace passport;

/// A program is harmed if either count grows by more than this.
constexpr double MostHarm = 1.002;

Cost CountedProgram::foresee(const Rules &Under) const {
  Cost Old, New;
  for (auto [Options, Policy] : zip(ByFlow, Under)) {
    Old += Options.front();
    New += Policy ? Options[*Policy] : Options.back();
  }
  return {(Stock.Code + New.Code - Old.Code) / Stock.Code,
          (Stock.Data + New.Data - Old.Data) / Stock.Data};
}

/// By the stem of each function's name.
static Expected<std::map<std::string, std::vector<double>>>
measureFeatures(ArrayRef<ModuleJob> Modules) {
  std::map<std::string, std::vector<double>> Features;
  for (const ModuleJob &M : Modules) {
    Expected<std::vector<TrialRecord>> Records = ScoreJudge().measure(M.Job);
    if (!Records)
      return Records.takeError();
    for (TrialRecord &R : *Records)
      Features.try_emplace(getSymbolStem(R.Function), std::move(R.Features));
  }
  return Features;
}

static unsigned chooseByScore(const Model &Base, ArrayRef<double> Features) {
  if (!Base.Choice)
    return 0;
  SmallVector<float, 32> Values;
  for (unsigned Input : Base.Choice->Inputs)
    Values.push_back(float(Features[Input]));
  return Base.Choice->findGreatest(Values);
}

Expected<CountedProgram>
passport::countPolicies(const Workload &W, bool Profiled, const Model &Base,
                        const CompileJob &Llc, const Checkpoint &Store) {
  auto Subject = makeProgram(W, Profiled, {Llc, /*Jobs=*/1});
  if (!Subject)
    return Subject.takeError();
  Expected<CountJudge> Bed = CountJudge::open(std::move(*Subject), Base, Store);
  if (!Bed)
    return Bed.takeError();
  std::vector<Measurement> Runs = {Bed->getStock()};
  for (unsigned Policy : seq(1U, Base.countPolicies())) {
    Assignment Chosen;
    for (const std::string &Stem : make_first_range(Bed->getStock().Functions))
      Chosen[Stem] = {Policy, 0};
    if (Error E = Bed->recall(Chosen).moveInto(Runs.emplace_back()))
      return E;
    if (!Runs.back().Fault.empty())
      return createStringError("under policy " + Twine(Policy) + ", " +
                               Runs.back().Fault);
  }

  auto Features = measureFeatures(Bed->getProgram().Modules);
  if (!Features)
    return Features.takeError();
  CountedProgram Result{W.Name, Profiled, false, Bed->getStock().Total, {}};
  Result.ByFlow.fill(std::vector<Cost>(Runs.size() + 1));
  for (const auto &[Stem, Own] : *Features) {
    std::optional<Flow> Of = findFlow(Own);
    if (!Of)
      continue;
    std::vector<Cost> &Options = Result.ByFlow[unsigned(*Of)];
    for (auto [Sum, Run] : zip(Options, Runs))
      Sum += Run.get(Stem);
    Options.back() += Runs[chooseByScore(Base, Own)].get(Stem);
  }
  return Result;
}

Rules passport::chooseRules(ArrayRef<CountedProgram> Programs, bool Profiled) {
  std::vector<std::optional<unsigned>> Options;
  append_range(Options, seq<unsigned>(Programs.front().ByFlow[0].size() - 1));
  Options.emplace_back();

  Rules Best = {0, 0, 0};
  double Least = 0;
  auto Try = [&](const Rules &These) {
    double Loss = 0;
    for (const CountedProgram &P : Programs) {
      if (P.IsProfiled != Profiled)
        continue;
      Cost Got = P.foresee(These);
      if (std::max(Got.Code, Got.Data) > MostHarm)
        return;
      Loss += P.Validates ? 0 : Got.Code + Got.Data - 2;
    }
    if (Loss < Least)
      std::tie(Best, Least) = std::pair(These, Loss);
  };
  // Guessed frequencies cannot tell which of a crowded function's loops to
  // spill in. A few programs may be lucky there, and the next is not.
  ArrayRef ForCrowded =
      ArrayRef(Options).take_front(Profiled ? Options.size() : 1);
  for (std::optional<unsigned> NoLoop : Options)
    for (std::optional<unsigned> Loop : Options)
      for (std::optional<unsigned> Crowded : ForCrowded)
        Try({NoLoop, Loop, Crowded});
  return Best;
}
