#include "RegAlloc/MLGO/ResidualTensors.h"
#include "RegAlloc/Frequencies.h"
#include "RegAlloc/FunctionFeatures.h"
#include "llvm/ADT/Sequence.h"

using namespace llvm;
using namespace passport;

constexpr size_t RangeFeatures = size_t(RangeFeature::CopyShare) + 1;

std::vector<TensorSpec> ResidualTensors::listSpecs(const TensorFormat &Format) {
  std::vector<TensorSpec> Specs;
  std::vector<int64_t> Columns = {1};
  if (Format.isEviction())
    Columns.push_back(EvictNothing + 1);
  for (const std::string &Name : getRangeFeatureNames())
    Specs.push_back(TensorSpec::createSpec<float>("range." + Name, Columns));
  for (const std::string &Name : getFunctionFeatureNames())
    Specs.push_back(TensorSpec::createSpec<float>("function." + Name, {1}));
  return Specs;
}

void ResidualTensors::beginFunction(const MachineFunction &MF,
                                    const LiveIntervals &LIS) {
  // The dominator tree only reads the function.
  if (std::exchange(FunctionNumber, MF.getFunctionNumber()) !=
      MF.getFunctionNumber())
    OfFunction = measureFunction(
        MF, LIS, FreshFrequencies(const_cast<MachineFunction &>(MF)).Blocks);
}

void ResidualTensors::setRanges(ArrayRef<const LiveInterval *> Columns,
                                const RangeMeter &Meter) {
  auto All = to_vector<RangeFeatures>(seq<unsigned>(RangeFeatures));
  Values.assign(RangeFeatures * Columns.size(), 0);
  for (auto [Column, Range] : enumerate(Columns)) {
    if (!Range)
      continue;
    auto Own = Meter.measure(*Range, Column + 1 == Columns.size(), All);
    for (unsigned Feature : All)
      Values[(Feature * Columns.size()) + Column] = Own[Feature];
  }
  append_range(Values, OfFunction);
}
