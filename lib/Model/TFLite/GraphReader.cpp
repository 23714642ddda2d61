// Reads a .tflite file into a Graph. FlatBuffers' verifier keeps every offset
// inside the file; what the numbers there mean is checked here.

#include "Model/ModelFiles.h"
#include "Model/TFLite/Operators.h"
#include "Support/Diagnostics.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Endian.h"
#include <set>

using namespace llvm;
using namespace passport;
using namespace passport::tflite;

constexpr uint32_t FormatVersion = 3;
constexpr size_t MaxPorts = 1024, MaxOperators = 1 << 16, MaxNameSize = 256;

template <typename T> static size_t sizeOf(const flatbuffers::Vector<T> *List) {
  return List ? List->size() : 0;
}

/// Null if there is no such entry.
template <typename T>
static const T *findIn(const flatbuffers::Vector<flatbuffers::Offset<T>> *List,
                       uint32_t Index) {
  return Index < sizeOf(List) ? List->Get(Index) : nullptr;
}

static StringRef toName(const flatbuffers::String *Text) {
  return Text ? StringRef(Text->c_str(), Text->size()).take_front(MaxNameSize)
              : "";
}

static schema::Code getCode(const schema::OperatorKind &Kind) {
  return std::max(schema::Code(Kind.short_code()), Kind.code());
}

static std::string getName(const schema::OperatorKind &Kind) {
  if (getCode(Kind) == schema::Code::CUSTOM)
    return "custom " + quote(toName(Kind.custom_name()));
  StringRef Name = schema::EnumNameCode(getCode(Kind));
  return Name.empty() ? "number " + itostr(int(getCode(Kind))) : Name.str();
}

static const Operator *findOperator(const schema::OperatorKind &Kind) {
  for (ArrayRef<Operator> Family : {getElementOperators(), getShapeOperators(),
                                    getRowOperators(), getRandomOperators()})
    for (const Operator &Op : Family)
      if (Op.Code == getCode(Kind) &&
          (Op.CustomName.empty() ||
           Op.CustomName == toName(Kind.custom_name())))
        return &Op;
  return nullptr;
}

namespace {

class GraphReader {
public:
  GraphReader(const schema::Model &File, const schema::Subgraph &Main)
      : File(File), Main(Main) {}

  Expected<Graph> read();

private:
  Error checkOperators() const;
  /// The type and shape that the file gives. It has no place yet.
  Tensor declare(int32_t Index);
  Tensor readConstant(int32_t Index);
  Tensor use(int32_t Index);
  void define(int32_t Index, const Tensor &T);
  void addOperator(const schema::Operator &Entry, const Operator &Op);
  std::string nameOf(int32_t Index) const {
    const schema::Tensor *Entry = findIn(Main.tensors(), Index);
    return toName(Entry ? Entry->name() : nullptr).str();
  }

  const schema::Model &File;
  const schema::Subgraph &Main;
  Graph G;
  Builder B{G};
  DenseMap<int64_t, Tensor> Known;
};

} // namespace

Error GraphReader::checkOperators() const {
  constexpr size_t MaxNamed = 12;
  std::set<std::string> Refused;
  for (size_t I = 0; I != sizeOf(Main.operators()); ++I) {
    const schema::OperatorKind *Kind =
        findIn(File.kinds(), Main.operators()->Get(I)->kind());
    if (!Kind)
      return createStringError("operator " + Twine(I) + " is of no known kind");
    if (!findOperator(*Kind) && Refused.size() != MaxNamed)
      Refused.insert(getName(*Kind));
  }
  if (Refused.empty())
    return Error::success();
  return createStringError(Twine("Passport does not run the operator") +
                           (Refused.size() == 1 ? " " : "s ") +
                           join(Refused, ", "));
}

Tensor GraphReader::declare(int32_t Index) {
  const schema::Tensor *Entry = findIn(Main.tensors(), Index);
  if (!Entry)
    return B.fail("there is no tensor " + Twine(Index));
  auto Fail = [&](const Twine &Why) {
    return B.fail("tensor " + quote(nameOf(Index)) + " " + Why);
  };
  if (Entry->is_variable() || Entry->sparsity())
    return Fail("is a variable, or sparse");
  if (sizeOf(Entry->shape()) > MaxRank)
    return Fail("has more than " + Twine(MaxRank) + " axes");
  Tensor T;
  if (Entry->shape())
    T.Extents.assign(Entry->shape()->begin(), Entry->shape()->end());
  using schema::Element;
  for (auto [Theirs, Ours] : {std::pair(Element::FLOAT32, Scalar::Float),
                              {Element::INT32, Scalar::Int32},
                              {Element::INT64, Scalar::Int64},
                              {Element::BOOL, Scalar::Bool}})
    if (Entry->element() == Theirs) {
      T.Of = Ours;
      return T;
    }
  StringRef Name = schema::EnumNameElement(Entry->element());
  return Fail("is of type " + (Name.empty() ? "unknown" : Name) +
              ", not FLOAT32, INT32, INT64 or BOOL; a quantised model does not "
              "run");
}

Tensor GraphReader::readConstant(int32_t Index) {
  Tensor T = declare(Index);
  if (B.hasFailed())
    return {};
  const schema::Buffer *Buffer =
      findIn(File.buffers(), Main.tensors()->Get(Index)->buffer());
  size_t Size = Buffer ? sizeOf(Buffer->data()) : 0;
  size_t Width = T.Of == Scalar::Bool ? 1 : T.Of == Scalar::Int64 ? 8 : 4;
  if (Size != SaturatingMultiply<uint64_t>(countElements(T.Extents), Width))
    return B.fail("tensor " + quote(nameOf(Index)) + " is " + T.describe() +
                  ", but has " + countOf(Size, "byte") +
                  " and nothing computes it");

  using namespace support::endian;
  auto At = [&](size_t I) { return Buffer->data()->data() + (I * Width); };
  if (T.isFloat())
    return B.makeConstant<float>(T.Of, T.Extents, [&](size_t I) {
      return bit_cast<float>(read32le(At(I)));
    });
  return B.makeConstant<int64_t>(T.Of, T.Extents, [&](size_t I) -> int64_t {
    if (T.Of == Scalar::Bool)
      return *At(I) != 0;
    return Width == 8 ? int64_t(read64le(At(I))) : int32_t(read32le(At(I)));
  });
}

Tensor GraphReader::use(int32_t Index) {
  if (!Known.contains(Index))
    define(Index, readConstant(Index));
  return Known.lookup(Index);
}

void GraphReader::define(int32_t Index, const Tensor &T) {
  if (!Known.try_emplace(Index, T).second)
    B.fail("tensor " + quote(nameOf(Index)) + " is given two values");
}

void GraphReader::addOperator(const schema::Operator &Entry,
                              const Operator &Op) {
  size_t Inputs = sizeOf(Entry.inputs());
  // An optional input that is left out.
  if (Inputs > Op.LeastInputs && Entry.inputs()->Get(Inputs - 1) == -1)
    --Inputs;
  if (Inputs < Op.LeastInputs || Inputs > Op.MostInputs ||
      sizeOf(Entry.outputs()) != 1) {
    B.fail("it has " + countOf(Inputs, "input") + " and " +
           countOf(sizeOf(Entry.outputs()), "output"));
    return;
  }
  // Operators may share one long list, and each input is slow to check.
  B.spend(Inputs * 64);
  int32_t Index = Entry.outputs()->Get(0);
  Tensor Declared = declare(Index);
  Node N{Entry, {}, Declared.Of};
  for (size_t I = 0; I != Inputs; ++I)
    N.In.push_back(use(Entry.inputs()->Get(I)));
  if (B.hasFailed())
    return;

  Tensor Out = Op.Add(B, N);
  // The converter guesses 1 for an extent that depends on the inputs' shapes,
  // and no axes where their number does.
  bool IsGuess =
      Main.tensors()->Get(Index)->signature() || Declared.Extents.empty();
  if (Out.Of != Declared.Of || Out.Extents.size() > MaxRank ||
      (!IsGuess && Out.Extents != Declared.Extents))
    B.fail("it gives " + Out.describe() + ", but tensor " +
           quote(nameOf(Index)) + " is " + Declared.describe());
  define(Index, Out);
}

Expected<Graph> GraphReader::read() {
  if (std::max(sizeOf(Main.inputs()), sizeOf(Main.outputs())) > MaxPorts ||
      sizeOf(Main.operators()) > MaxOperators)
    return createStringError("it is over the limit of " + Twine(MaxOperators) +
                             " operators, or of " + Twine(MaxPorts) +
                             " inputs or outputs");
  if (Error E = checkOperators())
    return E;
  for (size_t I = 0; I != sizeOf(Main.inputs()); ++I) {
    int32_t Index = Main.inputs()->Get(I);
    Tensor Declared = declare(Index);
    G.Inputs.push_back({nameOf(Index), B.make(Declared.Of, Declared.Extents)});
    define(Index, G.Inputs.back().Is);
  }
  for (size_t I = 0; I != sizeOf(Main.operators()) && !B.hasFailed(); ++I) {
    const schema::Operator &Entry = *Main.operators()->Get(I);
    const schema::OperatorKind &Kind = *File.kinds()->Get(Entry.kind());
    addOperator(Entry, *findOperator(Kind));
    if (B.hasFailed())
      return createStringError("operator " + Twine(I) + ", " + getName(Kind) +
                               ": " + B.getFailure());
  }
  for (size_t I = 0; I != sizeOf(Main.outputs()); ++I) {
    int32_t Index = Main.outputs()->Get(I);
    G.Outputs.push_back({nameOf(Index), use(Index)});
  }
  if (B.hasFailed())
    return createStringError(B.getFailure());
  return std::move(G);
}

Expected<Graph> Graph::parse(StringRef Bytes) {
  if (Error E = checkModelBytes(Bytes, "a TFLite model"))
    return E;
  if (Bytes.substr(4, 4) != schema::ModelIdentifier())
    return createStringError("the file is not a TFLite model");
  flatbuffers::Verifier Verifier(Bytes.bytes_begin(), Bytes.size());
  if (!schema::VerifyModelBuffer(Verifier))
    return createStringError("the file is cut short or corrupt");
  const schema::Model &File = *schema::GetModel(Bytes.data());
  if (File.version() != FormatVersion)
    return createStringError("its format version is " + Twine(File.version()) +
                             ", and this Passport reads " +
                             Twine(FormatVersion));
  const schema::Subgraph *Main = findIn(File.subgraphs(), 0);
  if (!Main)
    return createStringError("it has no graph");
  return GraphReader(File, *Main).read();
}
