#include "Model/Inputs.h"
#include "Model/Safetensors.h"
#include "Support/Diagnostics.h"
#include "Support/InputFile.h"
#include "passport/Model.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;
using namespace passport;

constexpr StringLiteral FormatVersion = "1";
constexpr StringLiteral AnyTarget = "any";
constexpr size_t MaxPolicies = 256;

bool Model::isNeutral(unsigned Policy) const {
  return Is == Kind::Residual && CalleeSavedCosts[Policy] == 0 &&
         (!Eviction || Eviction->isZero(Policy)) &&
         (!Priority || Priority->isZero(Policy));
}

bool Model::supports(const Triple &Target) const {
  return any_of(Targets, [&](StringRef Name) {
    return Name == AnyTarget || Triple(Name).getArch() == Target.getArch();
  });
}

static std::vector<std::string> splitList(StringRef Text) {
  SmallVector<StringRef> Parts;
  SplitString(Text, Parts, ", \t\r\n");
  return {Parts.begin(), Parts.end()};
}

/// Moves the layers called \p Head, which take \p Width inputs, out of \p File.
static Error takeLayers(Safetensors &File, const std::string &Head,
                        uint64_t Width, uint64_t Outputs, Network &Net) {
  for (unsigned I = 0;; ++I) {
    std::string Layer = Head + "." + std::to_string(I);
    auto Weights = File.Tensors.extract(Layer + ".weight");
    if (!Weights && I != 0)
      break;
    auto Bias = File.Tensors.extract(Layer + ".bias");
    if (!Weights || !Bias)
      return createStringError("tensor " +
                               quote(Layer + (Weights ? ".bias" : ".weight")) +
                               " is missing");
    uint64_t Rows = Bias.mapped().Values.size();
    if (Rows == 0 || Bias.mapped().Shape != std::vector{Rows} ||
        Weights.mapped().Shape != std::vector{Rows, Width})
      return createStringError("layer " + quote(Layer) +
                               " has the wrong shape: its weight must be [N, " +
                               Twine(Width) + "] and its bias [N]");
    Net.Layers.push_back(
        {std::move(Weights.mapped().Values), std::move(Bias.mapped().Values)});
    Width = Rows;
  }
  if (Width != Outputs)
    return createStringError(
        "the last layer of " + quote(Head) +
        " has the wrong shape: it must have one output" +
        (Outputs == 1 ? "" : " for each of " + Twine(Outputs) + " policies"));
  return Error::success();
}

/// Moves the network called \p Head, if there is one, out of \p File. Its
/// inputs must be among \p Known.
static Error takeNetwork(Safetensors &File, const std::string &Head,
                         ArrayRef<std::string> Known, unsigned Outputs,
                         std::optional<Network> &Out) {
  auto Listed = File.Metadata.find(Head + ".features");
  if (Listed == File.Metadata.end())
    return Error::success();

  Network &Net = Out.emplace();
  for (const std::string &Name : splitList(Listed->second)) {
    const std::string *Found = find(Known, Name);
    if (Found == Known.end())
      return createStringError("its feature " + quote(Name) +
                               " is unknown for " + Head +
                               " in a model of "
                               "this kind" +
                               suggest(Name, Known));
    Net.Inputs.push_back(Found - Known.begin());
  }
  return takeLayers(File, Head, Net.Inputs.size(), Outputs, Net);
}

static Error takeCosts(Safetensors &File, std::vector<float> &Costs) {
  auto Tensor = File.Tensors.extract("callee_saved_cost");
  if (!Tensor)
    return Error::success();
  Costs = std::move(Tensor.mapped().Values);
  if (Tensor.mapped().Shape.size() != 1 || Costs.empty() ||
      Costs.size() > MaxPolicies)
    return createStringError("tensor 'callee_saved_cost' has the wrong shape: "
                             "it must be [N], for 1 to " +
                             Twine(MaxPolicies) + " policies");
  if (*min_element(Costs) < 0)
    return createStringError("tensor 'callee_saved_cost' has a negative cost");
  return Error::success();
}

static Error takeNetworks(Safetensors &File, Model &M) {
  const std::string &Kind = File.Metadata["kind"];
  if (Kind == "mlgo") {
    M.Is = Model::Kind::MLGO;
    if (Error E =
            takeNetwork(File, "eviction",
                        TensorFormat::forEviction().getNames(), 1, M.Eviction))
      return E;
    return takeNetwork(File, "priority", TensorFormat::forPriority().getNames(),
                       1, M.Priority);
  }
  if (Kind != "residual")
    return createStringError("its kind is " + quote(Kind) +
                             ", and this Passport runs 'residual' and 'mlgo'");
  if (Error E = takeCosts(File, M.CalleeSavedCosts))
    return E;
  unsigned Policies = M.countPolicies();
  std::vector<std::string> OfRange = getRangeFeatureNames();
  if (Error E = takeNetwork(File, "eviction", OfRange, Policies, M.Eviction))
    return E;
  if (Error E = takeNetwork(File, "priority", OfRange, Policies, M.Priority))
    return E;
  return takeNetwork(File, "choice", getFunctionFeatureNames(), Policies,
                     M.Choice);
}

static Error needsChannel(StringRef Format) {
  return createStringError(
      "it is a " + Format +
      ", which does not run in process; serve it from another process with "
      "-regalloc-evict-interactive-channel-base or "
      "-regalloc-priority-interactive-channel-base, as examples/host.py shows");
}

/// Recognises what ml-compiler-opt saves.
static Error checkNotTensorFlow(StringRef Path) {
  auto IsOrHolds = [&](StringRef Name) {
    return sys::path::filename(Path) == Name ||
           sys::fs::exists(Path + "/" + Name);
  };
  if (Path.ends_with(".tflite") || IsOrHolds("model.tflite"))
    return needsChannel("TFLite model");
  if (IsOrHolds("saved_model.pb") || IsOrHolds("saved_model.pbtxt"))
    return needsChannel("TensorFlow SavedModel");
  return Error::success();
}

static Error checkIdentity(std::map<std::string, std::string> &Metadata) {
  if (Metadata["format"] != "passport-model")
    return createStringError(
        "its metadata does not say that its format is 'passport-model'");
  if (Metadata["version"] != FormatVersion)
    return createStringError("its format version is " +
                             quote(Metadata["version"]) +
                             ", and this Passport reads " + FormatVersion);
  return Error::success();
}

Expected<Model> Model::parse(StringRef Bytes) {
  // A flatbuffer's identifier. In safetensors it would be a vast header's size.
  if (Bytes.substr(4, 4) == "TFL3")
    return needsChannel("TFLite model");
  Expected<Safetensors> File = Safetensors::parse(Bytes);
  if (!File)
    return File.takeError();
  if (Error E = checkIdentity(File->Metadata))
    return E;

  Model M;
  M.Targets = splitList(File->Metadata["targets"]);
  if (M.Targets.empty())
    return createStringError("its metadata names no targets");
  for (const std::string &Name : M.Targets)
    if (Name != AnyTarget && Triple(Name).getArch() == Triple::UnknownArch)
      return createStringError("its target " + quote(Name) + " is unknown");
  if (Error E = takeNetworks(*File, M))
    return E;
  if (!File->Tensors.empty())
    return createStringError("tensor " + quote(File->Tensors.begin()->first) +
                             " belongs to no network");
  return M;
}

Expected<Model> Model::load(StringRef Path) {
  if (Error E =
          sys::fs::exists(Path) ? checkNotTensorFlow(Path) : Error::success())
    return E;
  Expected<std::unique_ptr<MemoryBuffer>> File =
      readInput(Path, Safetensors::MaxFileSize);
  if (!File)
    return File.takeError();
  return parse((*File)->getBuffer());
}

StringRef Model::getEmbeddedFile() {
  static constexpr uint8_t Bytes[] = {
#include "EmbeddedModel.inc"
  };
  return toStringRef(ArrayRef(Bytes));
}
