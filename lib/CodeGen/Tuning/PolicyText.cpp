#include "Tuning/PolicyText.h"
#include "Model/Inputs.h"
#include "Support/Diagnostics.h"
#include "passport/Tuning.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using namespace passport;

constexpr StringLiteral CostName = "callee_saved_cost";

constexpr std::pair<StringLiteral, std::optional<Network> Model::*> Heads[] = {
    {"eviction", &Model::Eviction}, {"priority", &Model::Priority}};

// The order is that of the arithmetic.
std::string passport::describePolicy(const Model &M, unsigned Index) {
  std::vector<std::string> Features = getRangeFeatureNames();
  std::string Text = (" " + CostName + "=").str();
  Text += toText(M.CalleeSavedCosts[Index]);
  for (auto [Head, Which] : Heads) {
    const std::optional<Network> &Net = M.*Which;
    if (!Net || Net->isZero(Index))
      continue;
    const Network::Layer &Only = Net->Layers.front();
    Text += (" " + Head + "=" + toText(Only.Bias[Index])).str();
    for (auto [I, Input] : enumerate(Net->Inputs))
      Text += (" " + Head + "." + Features[Input] + "=" +
               toText(Only.Weights[(Index * Net->Inputs.size()) + I]))
                  .str();
  }
  return Text;
}

static std::string labelOf(StringRef Description) {
  return utohexstr(xxh3_64bits(Description) >> 32, /*LowerCase=*/true, 8);
}

Expected<Model> passport::parsePolicy(ArrayRef<StringRef> Words) {
  std::vector<std::string> Features = getRangeFeatureNames();
  Model M;
  M.Targets = {"any"};
  for (StringRef Word : Words) {
    auto [Name, Number] = Word.split('=');
    float Value = 0;
    if (!fromText(Number, Value))
      return createStringError(quote(Word) + " is not NAME=NUMBER");
    if (Name == CostName && Value >= 0) {
      M.CalleeSavedCosts = {Value};
      continue;
    }
    std::pair<StringRef, StringRef> Parts = Name.split('.');
    const auto *Head =
        find_if(Heads, [&](const auto &H) { return H.first == Parts.first; });
    auto Feature = find(Features, Parts.second);
    if (Head == std::end(Heads) ||
        (!Parts.second.empty() && Feature == Features.end()))
      return createStringError(quote(Word) + " is no part of a policy");
    std::optional<Network> &Net = M.*Head->second;
    if (!Net)
      Net = Network{{{{}, {0}}}, {}};
    if (Parts.second.empty()) {
      Net->Layers.front().Bias = {Value};
    } else {
      Net->Inputs.push_back(Feature - Features.begin());
      Net->Layers.front().Weights.push_back(Value);
    }
  }
  return M;
}

Expected<Model> passport::parsePolicy(StringRef Label,
                                      ArrayRef<StringRef> Words) {
  Expected<Model> M = parsePolicy(Words);
  if (M && labelOf(" " + join(Words, " ")) != Label &&
      labelOf(describePolicy(*M, 0)) != Label)
    return createStringError("policy " + quote(Label) +
                             " has been edited or cut short");
  return M;
}

Expected<std::string> Tuning::addPolicy(const Model &From, unsigned Index) {
  if (From.Is != Model::Kind::Residual || any_of(Heads, [&](const auto &Head) {
        const std::optional<Network> &Net = From.*Head.second;
        return Net && Net->Layers.size() != 1;
      }))
    return createStringError("only a residual model whose eviction and "
                             "priority networks are linear can be tuned with");
  if (From.isNeutral(Index))
    return Stock.str();
  std::string Text = describePolicy(From, Index);
  SmallVector<StringRef> Words;
  SplitString(Text, Words);
  Model Alone = cantFail(parsePolicy(Words));
  return Policies.try_emplace(labelOf(describePolicy(Alone, 0)), Alone)
      .first->first;
}
