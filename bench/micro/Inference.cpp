// One run of a network, on features that are already known. An eviction takes
// one for each range in question, a priority one, and a function one choice.

#include "Micro.h"
#include "RegAlloc/RangeFeatures.h"
#include <numeric>

using namespace llvm;
using namespace passport;

/// Between -1 and 1, in no order that a branch predictor would learn.
static std::vector<float> makeValues(size_t Count) {
  std::vector<float> Values(Count);
  for (auto [I, Value] : enumerate(Values))
    Value = (float((I * I * 7919) % 2003) - 1001.5F) / 1002;
  return Values;
}

Network micro::makeNetwork(ArrayRef<unsigned> Widths) {
  Network Net;
  Net.Inputs.resize(Widths.front());
  std::iota(Net.Inputs.begin(), Net.Inputs.end(), 0);
  for (auto [In, Out] : zip(Widths, Widths.drop_front()))
    Net.Layers.push_back({makeValues(size_t(In) * Out), makeValues(Out)});
  return Net;
}

static void infer(benchmark::State &State, const Network &Net, bool Chooses) {
  constexpr size_t Rows = 256;
  size_t Width = Net.Inputs.size(), Row = 0;
  std::vector<float> Features = makeValues(Rows * Width);
  for ([[maybe_unused]] auto Iteration : State) {
    ArrayRef<float> Values =
        ArrayRef(Features).slice((Row++ % Rows) * Width, Width);
    if (Chooses)
      benchmark::DoNotOptimize(Net.findGreatest(Values));
    else
      benchmark::DoNotOptimize(Net.getFactor(Values));
  }
  State.counters["weights"] = double(Net.countWeights());
}

void micro::addInferenceCases() {
  auto Add = [](const std::string &Name, const std::optional<Network> &Net,
                bool Chooses = false) {
    if (Net)
      benchmark::RegisterBenchmark(("inference/" + Name).c_str(), infer, *Net,
                                   Chooses);
  };
  Model Embedded = cantFail(Model::parse(Model::getEmbeddedFile()));
  Add("embedded/eviction", Embedded.Eviction);
  Add("embedded/priority", Embedded.Priority);
  Add("embedded/choice", Embedded.Choice, /*Chooses=*/true);
  unsigned Features = getRangeFeatureNames().size();
  for (unsigned Hidden : {16, 64})
    Add("hidden:" + std::to_string(Hidden), makeNetwork({Features, Hidden, 1}));
}
