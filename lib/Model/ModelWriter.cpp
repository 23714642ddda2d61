#include "Model/Inputs.h"
#include "Model/ModelFiles.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/EndianStream.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

using namespace llvm;
using namespace passport;

std::string passport::serialise(const Model &M) {
  json::Object Header, Metadata{{"format", "passport-model"},
                                {"version", "1"},
                                {"kind", "residual"},
                                {"targets", join(M.Targets, ",")}};
  std::string Data;
  auto AddTensor = [&](const Twine &Name, json::Array Shape,
                       ArrayRef<float> Values) {
    size_t Start = Data.size();
    raw_string_ostream OS(Data);
    support::endian::write(OS, Values, endianness::little);
    Header[Name.str()] =
        json::Object{{"dtype", "F32"},
                     {"shape", std::move(Shape)},
                     {"data_offsets", json::Array{Start, Data.size()}}};
  };
  auto AddNetwork = [&](StringRef Head, const std::optional<Network> &Net,
                        ArrayRef<std::string> Features) {
    if (!Net)
      return;
    Metadata[(Head + ".features").str()] = join(
        map_range(Net->Inputs, [&](unsigned I) { return Features[I]; }), ",");
    for (auto [I, L] : enumerate(Net->Layers)) {
      size_t Rows = L.Bias.size();
      AddTensor(Head + "." + Twine(I) + ".weight",
                json::Array{Rows, L.Weights.size() / Rows}, L.Weights);
      AddTensor(Head + "." + Twine(I) + ".bias", json::Array{Rows}, L.Bias);
    }
  };
  AddTensor("callee_saved_cost", json::Array{M.countPolicies()},
            M.CalleeSavedCosts);
  AddNetwork("eviction", M.Eviction, getRangeFeatureNames());
  AddNetwork("priority", M.Priority, getRangeFeatureNames());
  AddNetwork("choice", M.Choice, getFunctionFeatureNames());
  Header["__metadata__"] = std::move(Metadata);

  std::string Text = formatv("{0}", json::Value(std::move(Header)));
  Text.resize(alignTo(Text.size(), 8), ' ');
  std::string Length(8, 0);
  support::endian::write64le(Length.data(), Text.size());
  return Length + Text + Data;
}
