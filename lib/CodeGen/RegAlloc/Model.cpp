#include "passport/Model.h"
#include "RegAlloc/Features.h"
#include "RegAlloc/Safetensors.h"
#include "RegAlloc/Tensors.h"
#include "Support/Diagnostics.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/TargetParser/Triple.h"
#include <cmath>

using namespace llvm;
using namespace passport;

constexpr StringLiteral FormatVersion = "1";
constexpr StringLiteral AnyTarget = "any";

float Perceptron::evaluate(ArrayRef<float> Values) const {
  SmallVector<float, 32> In(Values), Out;
  for (const Layer &L : Layers) {
    Out.assign(L.Bias.begin(), L.Bias.end());
    const float *Weight = L.Weights.data();
    for (float &Sum : Out) {
      for (float X : In)
        Sum += *Weight++ * X;
      if (&L != &Layers.back() && Sum < 0)
        Sum = 0;
    }
    std::swap(In, Out);
  }
  return In[0];
}

float Network::getFactor(ArrayRef<float> Values) const {
  float Y = evaluate(Values);
  Y = std::isnan(Y) ? 0 : std::clamp(Y, -15.0F, 15.0F);
  // This curve, unlike exp, is exact IEEE arithmetic.
  return Y >= 0 ? 1 + Y : 1 / (1 - Y);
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
                        uint64_t Width, Perceptron &Net) {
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
    if (Bias.mapped().Shape != std::vector{Rows} ||
        Weights.mapped().Shape != std::vector{Rows, Width})
      return createStringError("layer " + quote(Layer) +
                               " has the wrong shape: its weight must be [N, " +
                               Twine(Width) + "] and its bias [N]");
    Net.Layers.push_back(
        {std::move(Weights.mapped().Values), std::move(Bias.mapped().Values)});
    Width = Rows;
  }
  if (Width != 1)
    return createStringError("the last layer of " + quote(Head) +
                             " has the wrong shape: it must have one output");
  return Error::success();
}

/// Moves the network called \p Head, if there is one, out of \p File.
template <typename NetworkT, typename FinderT>
static Error takeNetwork(Safetensors &File, const std::string &Head,
                         const FinderT &FindInput,
                         std::optional<NetworkT> &Out) {
  auto Listed = File.Metadata.find(Head + ".features");
  if (Listed == File.Metadata.end())
    return Error::success();

  NetworkT &Net = Out.emplace();
  for (const std::string &Name : splitList(Listed->second))
    if (Error E = FindInput(Name).moveInto(Net.Inputs.emplace_back()))
      return E;
  return takeLayers(File, Head, Net.Inputs.size(), Net);
}

static Error takeNetworks(Safetensors &File, Model &M) {
  const std::string &Kind = File.Metadata["kind"];
  if (Kind == "residual") {
    if (Error E = takeNetwork(File, "eviction", findFeature, M.Eviction))
      return E;
    return takeNetwork(File, "priority", findFeature, M.Priority);
  }
  if (Kind == "mlgo") {
    auto In = [](const TensorFormat &Format) {
      return [Format](StringRef Name) { return Format.findInput(Name); };
    };
    if (Error E = takeNetwork(File, "eviction", In(TensorFormat::forEviction()),
                              M.MLGOEviction))
      return E;
    return takeNetwork(File, "priority", In(TensorFormat::forPriority()),
                       M.MLGOPriority);
  }
  return createStringError("its kind is " + quote(Kind) +
                           ", and this Passport runs 'residual' and 'mlgo'");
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
  sys::fs::file_status Status;
  if (std::error_code EC = sys::fs::status(Path, Status))
    return errorCodeToError(EC);
  if (Error E = checkNotTensorFlow(Path))
    return E;
  if (!sys::fs::is_regular_file(Status))
    return createStringError(
        "it is not a regular file; a model is one safetensors file");
  if (Status.getSize() > Safetensors::MaxFileSize)
    return createStringError("it is over the limit of " +
                             Twine(Safetensors::MaxFileSize >> 20) + " MiB");
  ErrorOr<std::unique_ptr<MemoryBuffer>> File = MemoryBuffer::getFile(Path);
  if (!File)
    return errorCodeToError(File.getError());
  return parse((*File)->getBuffer());
}

StringRef Model::getEmbeddedFile() {
  static constexpr uint8_t Bytes[] = {
#include "EmbeddedModel.inc"
  };
  return toStringRef(ArrayRef(Bytes));
}
