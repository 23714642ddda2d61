#include "Model/TFLite/Policy.h"
#include "Model/ModelFiles.h"
#include "Model/TFLite/Builder.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "Support/JSON.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/EndianStream.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using namespace passport;
using namespace passport::tflite;

constexpr uint64_t MaxSpecSize = 1 << 20;
constexpr size_t MaxOutputs = 256, MaxExtraElements = 1 << 16;

namespace {

/// An entry of output_spec.json. LLVM's own reader reports through a context,
/// and lets the size of a shape overflow.
struct ListedOutput {
  std::string LogName, Name, Element;
  int64_t Port = 0;
  std::vector<int64_t> Extents;
};

// NOLINTNEXTLINE(llvm-prefer-static-over-anonymous-namespace): found by ADL.
bool fromJSON(const json::Value &Value, ListedOutput &Out, json::Path At) {
  json::ObjectMapper Entry(Value, At);
  if (!Entry || !Entry.map("logging_name", Out.LogName))
    return false;
  const json::Value *Inner = Value.getAsObject()->get("tensor_spec");
  json::Value None = nullptr;
  json::ObjectMapper Spec(Inner ? *Inner : None, At.field("tensor_spec"));
  return Spec && Spec.map("name", Out.Name) && Spec.map("port", Out.Port) &&
         Spec.map("type", Out.Element) && Spec.map("shape", Out.Extents);
}

} // namespace

static std::vector<std::string> getNames(ArrayRef<Graph::Port> Ports) {
  std::vector<std::string> Names;
  Names.reserve(Ports.size());
  for (const Graph::Port &Port : Ports)
    Names.push_back(Port.Name);
  return Names;
}

static Error bindInputs(Policy &P, const TensorFormat &Format) {
  // TF-Agents gives every policy these too. LLVM leaves them at zero.
  std::vector<TensorSpec> Offered = Format.Inputs;
  append_values(Offered, TensorSpec::createSpec<float>("discount", {1}),
                TensorSpec::createSpec<float>("reward", {1}),
                TensorSpec::createSpec<int32_t>("step_type", {1}));
  std::vector<std::string> Names;
  Names.reserve(Offered.size());
  for (const TensorSpec &Spec : Offered)
    Names.push_back("action_" + Spec.name() + ":0");

  for (const auto &[Name, Taken] : P.Net.Inputs) {
    size_t Index = find(Names, Name) - Names.begin();
    if (Index == Names.size())
      return createStringError(
          "its input " + quote(Name) + " is not a tensor of " +
          (Format.isEviction() ? "eviction" : "priority") +
          (StringRef(Name).starts_with("action_")
               ? suggest(Name, Names)
               : "; save it with a signature called 'action'"));
    const TensorSpec &Spec = Offered[Index];
    Scalar Of = Spec.isElementType<float>()     ? Scalar::Float
                : Spec.isElementType<int32_t>() ? Scalar::Int32
                                                : Scalar::Int64;
    if (Taken.Of != Of || Taken.Size != Spec.getElementCount())
      return createStringError("its input " + quote(Name) + " is " +
                               Taken.describe() + ", not " +
                               describe(Of, Spec.shape()));
    if (Index < Format.Inputs.size())
      P.Inputs.emplace_back(Index, Taken);
  }
  return Error::success();
}

static Expected<Tensor> findOutput(const Graph &Net, const ListedOutput &Listed,
                                   bool IsAlone) {
  std::string Name = Listed.Name + ":" + itostr(Listed.Port);
  std::vector<std::string> Names = getNames(Net.Outputs);
  size_t Index = find(Names, Name) - Names.begin();
  // LLVM takes the first output for any name that it does not find, and its
  // own test models count on that.
  if (IsAlone && Names.size() == 1)
    Index = 0;
  if (Index == Names.size())
    return createStringError("the model has no output " + quote(Name) +
                             suggest(Name, Names));
  const Tensor &Found = Net.Outputs[Index].Is;
  if (Found.Of == Scalar::Bool ||
      StringRef(Found.describe()).split('[').first != Listed.Element ||
      Listed.Extents.size() > MaxRank || Found.Size == 0 ||
      countElements(Listed.Extents) != Found.Size)
    return createStringError(
        quote(Listed.LogName) + " does not have the type and size of output " +
        quote(Name) + ", which is " + Found.describe() +
        (Found.Of == Scalar::Bool ? ", and which no log can hold" : ""));
  return Found;
}

static Error bindOutputs(Policy &P, ArrayRef<ListedOutput> All,
                         const TensorFormat &Format) {
  std::vector<std::string> Logged = Format.getNames();
  Logged.emplace_back("reward");
  size_t Elements = 0;
  for (const ListedOutput &Listed : All) {
    if (is_contained(Logged, Listed.LogName))
      return createStringError("a log would have two tensors called " +
                               quote(Listed.LogName));
    Logged.push_back(Listed.LogName);
    Expected<Tensor> Found = findOutput(P.Net, Listed, All.size() == 1);
    if (!Found)
      return Found.takeError();
    if (&Listed == All.begin()) {
      if (Found->Size != 1 || Found->isFloat() == Format.isEviction())
        return createStringError("the decision is " + Found->describe() +
                                 ", not one " +
                                 (Format.isEviction() ? "integer" : "float"));
      P.Decision = *Found;
      continue;
    }
    Elements += Found->Size;
    if (Elements > MaxExtraElements)
      return createStringError("the extra outputs are over the limit of " +
                               Twine(MaxExtraElements) + " elements");
    auto Create = Found->isFloat() ? TensorSpec::createSpec<float>
                  : Found->Of == Scalar::Int32
                      ? TensorSpec::createSpec<int32_t>
                      : TensorSpec::createSpec<int64_t>;
    P.Extras.push_back(*Found);
    P.ExtraSpecs.push_back(
        Create(Listed.LogName, Listed.Extents, int(Listed.Port)));
  }
  return Error::success();
}

static Expected<std::vector<ListedOutput>>
parseSpec(StringRef Text, const TensorFormat &Format) {
  Expected<json::Value> Value = parseJSON(dropByteOrderMark(Text));
  if (!Value)
    return Value.takeError();
  std::vector<ListedOutput> All;
  json::Path::Root Root;
  if (!fromJSON(*Value, All, Root))
    return Root.getError();
  if (All.size() > MaxOutputs)
    return createStringError("it lists more than " + Twine(MaxOutputs) +
                             " outputs");
  const std::string &Wanted = Format.Decision.name();
  if (!All.empty() && All[0].LogName == Wanted)
    return All;
  bool IsOther = !All.empty() && is_contained({"priority", "index_to_evict"},
                                              StringRef(All[0].LogName));
  return createStringError(
      "its first entry must be the decision, with the logging_name " +
      quote(Wanted) +
      (!IsOther              ? ""
       : Format.isEviction() ? "; this policy is for -regalloc-priority-model"
                             : "; this policy is for -regalloc-model"));
}

Expected<Policy> Policy::parse(StringRef GraphFile, StringRef SpecFile,
                               const TensorFormat &Format) {
  Policy P;
  P.Hash = xxh3_64bits(GraphFile);
  if (Error E = Graph::parse(GraphFile).moveInto(P.Net))
    return fileError(PolicyGraphName, std::move(E));
  Expected<std::vector<ListedOutput>> Outputs = parseSpec(SpecFile, Format);
  if (Error E =
          Outputs ? bindOutputs(P, *Outputs, Format) : Outputs.takeError())
    return fileError(PolicySpecName, std::move(E));
  if (Error E = bindInputs(P, Format))
    return fileError(PolicyGraphName, std::move(E));
  return P;
}

Expected<Policy> Policy::load(StringRef Folder, const TensorFormat &Format) {
  if (Error E = checkPolicyFolder(Folder))
    return E;
  auto GraphFile =
      readInput((Folder + "/" + PolicyGraphName).str(), Graph::MaxFileSize);
  if (!GraphFile)
    return fileError(PolicyGraphName, GraphFile.takeError());
  auto SpecFile = readInput((Folder + "/" + PolicySpecName).str(), MaxSpecSize);
  if (!SpecFile)
    return fileError(PolicySpecName, toString(SpecFile.takeError()) +
                                         "; it must list the model's outputs, "
                                         "as docs/formats.md shows");
  return parse((*GraphFile)->getBuffer(), (*SpecFile)->getBuffer(), Format);
}

Evaluator::Evaluator(const Policy &P, uint64_t Seed)
    : P(P), Seed(Seed), State(P.Net.Initial) {
  for (RandomStream &Stream : State.Streams)
    Stream.Seed ^= Seed;
}

void Evaluator::beginFunction(StringRef Name) {
  for (auto [I, Given] : enumerate(P.Net.Initial.Streams))
    if (!Given.hasSeed())
      State.Streams[I] = {P.Hash ^ Seed, xxh3_64bits(Name) + I};
}

Error Evaluator::run(function_ref<const void *(size_t)> GetInput) {
  for (const auto &[Index, To] : P.Inputs)
    if (To.isFloat())
      std::copy_n(static_cast<const float *>(GetInput(Index)), To.Size,
                  State.get<float>(To).begin());
    else
      std::copy_n(static_cast<const int64_t *>(GetInput(Index)), To.Size,
                  State.get<int64_t>(To).begin());
  for (const Step &Each : P.Net.Steps)
    Each(State);
  const char *Fault = std::exchange(State.Fault, nullptr);
  return Fault ? createStringError(Fault) : Error::success();
}

std::string Evaluator::getExtras() {
  std::string Bytes;
  raw_string_ostream OS(Bytes);
  support::endian::Writer Out(OS, endianness::native);
  for (const Tensor &T : P.Extras)
    if (T.isFloat())
      Out.write(ArrayRef<float>(State.get<float>(T)));
    else if (T.Of == Scalar::Int64)
      Out.write(ArrayRef<int64_t>(State.get<int64_t>(T)));
    else
      for (int64_t Value : State.get<int64_t>(T))
        Out.write(int32_t(Value));
  return Bytes;
}
