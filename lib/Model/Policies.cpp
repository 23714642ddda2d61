#include "Model/Policies.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace passport;

Model passport::getEmbeddedCandidates() {
  static constexpr uint8_t Bytes[] = {
#include "EmbeddedCandidates.inc"
  };
  return cantFail(Model::parse(toStringRef(ArrayRef(Bytes))));
}

Model passport::takePolicies(Model All, ArrayRef<unsigned> Positions) {
  auto KeepRows = [&, Rows = All.countPolicies()](std::vector<float> &Matrix) {
    size_t Width = Matrix.size() / Rows;
    std::vector<float> Kept;
    for (unsigned Row : Positions)
      append_range(Kept, ArrayRef(Matrix).slice(Row * Width, Width));
    Matrix = std::move(Kept);
  };
  for (std::optional<Network> *Net : {&All.Eviction, &All.Priority})
    if (*Net) {
      KeepRows((*Net)->Layers.back().Weights);
      KeepRows((*Net)->Layers.back().Bias);
    }
  KeepRows(All.CalleeSavedCosts);
  All.Choice.reset();
  return All;
}

Model passport::takeFirstPolicies(Model All, unsigned Count) {
  return takePolicies(std::move(All), to_vector(seq(Count)));
}
