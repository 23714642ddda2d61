#include "Model/Inputs.h"
#include "Train/CountedTrainer.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/TargetParser/Triple.h"
#include <cmath>

using namespace llvm;
using namespace passport;

static std::string nameFeature(const Triple &Target) {
  return ("is_" + Target.getArchName()).str();
}

StringRef passport::describe(Flow Of) {
  constexpr const char *Names[Flows] = {"no loop", "loops", "crowded loops"};
  return Names[unsigned(Of)];
}

std::optional<Flow> passport::findFlow(ArrayRef<double> Features) {
  auto Has = [&](StringRef Name) {
    return Features[findFunctionFeature(Name)] != 0;
  };
  if (Has("wants_size"))
    return std::nullopt;
  if (!Has("has_loop"))
    return Flow::NoLoop;
  return Has("is_crowded") ? Flow::CrowdedLoop : Flow::Loop;
}

Error passport::checkTakesRules(const Model &Base, const Triple &Counted) {
  if (!Base.Choice || Base.Choice->Layers.size() != 2 || !Base.isNeutral(0))
    return createStringError(
        "it is not a model that training on a corpus wrote");
  if (is_contained(Base.Choice->Inputs, findFunctionFeature("wants_size")))
    return createStringError("it has been trained by counts already");
  if (!Base.supports(Counted) ||
      !is_contained(getFunctionFeatureNames(), nameFeature(Counted)))
    return createStringError("it is not for " + Counted.getArchName() +
                             ", where the programs run");
  return Error::success();
}

using Condition = std::pair<std::string, bool>;

/// Gives each row of a matrix one more column, of zeros.
static void widen(std::vector<float> &Matrix, size_t Rows) {
  size_t Width = Matrix.size() / Rows;
  for (size_t Row = Rows; Row != 0; --Row)
    Matrix.insert(Matrix.begin() + ptrdiff_t(Row * Width), 0);
}

/// A rule is a hidden unit that is 1 where all its conditions hold and 0
/// elsewhere, and that outweighs all that was learned.
static void addRule(Network &Choice, ArrayRef<Condition> Conditions,
                    unsigned Policy) {
  constexpr float Overwhelming = 0x1p20F;
  Network::Layer &Hidden = Choice.Layers.front(), &Last = Choice.Layers.back();
  for (const auto &[Name, Value] : Conditions)
    if (!is_contained(Choice.Inputs, findFunctionFeature(Name))) {
      Choice.Inputs.push_back(findFunctionFeature(Name));
      widen(Hidden.Weights, Hidden.Bias.size());
    }
  std::vector<float> Row(Choice.Inputs.size());
  float Bias = 1;
  for (const auto &[Name, Value] : Conditions) {
    Row[find(Choice.Inputs, findFunctionFeature(Name)) -
        Choice.Inputs.begin()] = Value ? 1 : -1;
    Bias -= float(Value);
  }
  append_range(Hidden.Weights, Row);
  Hidden.Bias.push_back(Bias);
  widen(Last.Weights, Last.Bias.size());
  Last.Weights[((Policy + 1) * Hidden.Bias.size()) - 1] = Overwhelming;
}

Model passport::addRules(Model Base, const Triple &Counted,
                         const Rules &Guessed, const Rules &Profiled) {
  if (!Base.Choice)
    return Base;
  Network &Choice = *Base.Choice;
  std::string IsCounted = nameFeature(Counted);
  addRule(Choice, {{"wants_size", true}}, 0);
  addRule(Choice,
          {{IsCounted, false}, {"has_profile", false}, {"has_loop", true}}, 0);
  for (bool HasProfile : {false, true})
    for (auto [I, Policy] : enumerate(HasProfile ? Profiled : Guessed)) {
      std::vector<Condition> Conditions = {
          {IsCounted, true},
          {"wants_size", false},
          {"has_profile", HasProfile},
          {"has_loop", Flow(I) != Flow::NoLoop}};
      if (Flow(I) != Flow::NoLoop)
        Conditions.emplace_back("is_crowded", Flow(I) == Flow::CrowdedLoop);
      if (Policy)
        addRule(Choice, Conditions, *Policy);
    }
  return Base;
}
