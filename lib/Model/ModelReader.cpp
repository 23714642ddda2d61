#include "Model/Inputs.h"
#include "Model/ModelFiles.h"
#include "Model/Safetensors.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "passport/Model.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/TargetParser/Triple.h"
#include <set>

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

/// The numbers of the layers called \p Head. PyTorch numbers activations too,
/// which leaves gaps.
static std::set<unsigned> findLayers(const Safetensors &File,
                                     const std::string &Head) {
  std::set<unsigned> Numbers;
  for (StringRef Name : make_first_range(File.Tensors))
    if (unsigned Number = 0; Name.consume_front(Head + ".") &&
                             !Name.consumeInteger(10, Number) &&
                             (Name == ".weight" || Name == ".bias"))
      Numbers.insert(Number);
  return Numbers.empty() ? std::set<unsigned>{0} : Numbers;
}

/// Moves the layers called \p Head, which take \p Width inputs, out of \p File.
static Error takeLayers(Safetensors &File, const std::string &Head,
                        uint64_t Width, uint64_t Outputs, Network &Net) {
  for (unsigned I : findLayers(File, Head)) {
    std::string Layer = Head + "." + std::to_string(I);
    auto Weights = File.Tensors.extract(Layer + ".weight");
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
    return createStringError(
        "it is a TFLite model; name the folder that holds it as " +
        PolicyGraphName + ", beside its " + PolicySpecName);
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
  if (sys::fs::is_directory(Path)) {
    Error E = checkPolicyFolder(Path);
    return E ? std::move(E)
             : createStringError("it is a TFLite policy, which only "
                                 "-regalloc-model and -regalloc-priority-model "
                                 "take");
  }
  if (sys::path::stem(Path) == "saved_model" && sys::fs::exists(Path) &&
      sys::path::extension(Path).starts_with(".pb"))
    return createStringError(
        "it is part of a TensorFlow SavedModel; name its folder");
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
