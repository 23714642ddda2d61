#include "Model/Safetensors.h"
#include "Model/ModelFiles.h"
#include "Support/Diagnostics.h"
#include "Support/JSON.h"
#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Endian.h"
#include <cmath>

using namespace llvm;
using namespace passport;

/// Takes the header off the front of \p Bytes.
static Expected<json::Value> consumeHeader(StringRef &Bytes) {
  if (Error E = checkModelBytes(Bytes, "safetensors"))
    return E;
  uint64_t Size = support::endian::read64le(Bytes.data());
  Bytes = Bytes.drop_front(8);
  if (Size > Safetensors::MaxHeaderSize)
    return createStringError("the file is not safetensors, or its header of " +
                             Twine(Size) + " bytes is over the limit of " +
                             Twine(Safetensors::MaxHeaderSize));
  if (Size > Bytes.size())
    return createStringError("the file is cut short in its header");
  StringRef Text = Bytes.take_front(Size);
  Bytes = Bytes.drop_front(Size);
  Expected<json::Value> Header = parseJSON(Text);
  if (!Header)
    return createStringError("its header: " + toString(Header.takeError()));
  if (!Header->getAsObject())
    return createStringError("the header is not a JSON object");
  return Header;
}

namespace {

/// What the header says of a tensor.
struct Entry {
  std::string Name;
  std::vector<uint64_t> Shape;
  const fltSemantics *Format = nullptr;
  uint64_t Begin = 0, End = 0;

  unsigned getWidth() const { return APFloat::getSizeInBits(*Format) / 8; }
  Error fail(const Twine &Why) const {
    return createStringError("tensor " + quote(Name) + " " + Why);
  }
};

} // namespace

static Expected<Entry> readEntry(StringRef Name, const json::Value &Value) {
  Entry E;
  E.Name = Name;
  std::string Type;
  std::vector<uint64_t> Offsets;
  json::Path::Root Root;
  json::ObjectMapper Fields(Value, Root);
  if (!Fields || !Fields.map("dtype", Type) || !Fields.map("shape", E.Shape) ||
      !Fields.map("data_offsets", Offsets))
    return E.fail("is malformed: " + toString(Root.getError()));
  E.Format = StringSwitch<const fltSemantics *>(Type)
                 .Case("F16", &APFloat::IEEEhalf())
                 .Case("BF16", &APFloat::BFloat())
                 .Case("F32", &APFloat::IEEEsingle())
                 .Case("F64", &APFloat::IEEEdouble())
                 .Default(nullptr);
  if (!E.Format)
    return E.fail("has type " + quote(Type) + ", not F16, BF16, F32 or F64");
  if (Offsets.size() != 2 || Offsets[0] > Offsets[1])
    return E.fail("has malformed offsets");
  E.Begin = Offsets[0];
  E.End = Offsets[1];

  uint64_t Size = E.getWidth();
  for (uint64_t Extent : E.Shape)
    Size = SaturatingMultiply(Size, Extent);
  if (Size != E.End - E.Begin)
    return E.fail("has a shape that does not match its size");
  return E;
}

static Expected<Safetensors::Tensor> readTensor(const Entry &E,
                                                StringRef Data) {
  Safetensors::Tensor T{E.Shape, {}};
  for (uint64_t At = E.Begin; At != E.End; At += E.getWidth()) {
    char Bytes[8] = {};
    std::copy_n(Data.data() + At, E.getWidth(), Bytes);
    uint64_t Bits = support::endian::read64le(Bytes);
    // Every compilation under `release` reads floats, and APFloat is slow.
    T.Values.push_back(
        E.getWidth() == 4 ? bit_cast<float>(uint32_t(Bits))
        : E.getWidth() == 8
            ? float(bit_cast<double>(Bits))
            : APFloat(*E.Format, APInt(16, Bits)).convertToFloat());
    if (!std::isfinite(T.Values.back()))
      return E.fail(E.getWidth() == 8
                        ? "holds NaN, or a value beyond a 32-bit float"
                        : "holds NaN or infinity");
  }
  return T;
}

Expected<Safetensors> Safetensors::parse(StringRef Bytes) {
  Expected<json::Value> Header = consumeHeader(Bytes);
  if (!Header)
    return Header.takeError();

  Safetensors File;
  std::vector<Entry> Entries;
  // In sorted order, so that a file with two faults always reports the same.
  for (const auto *Field : json::sortedElements(*Header->getAsObject())) {
    const auto &[Name, Value] = *Field;
    if (Name != "__metadata__") {
      if (Error E = readEntry(Name, Value).moveInto(Entries.emplace_back()))
        return E;
    } else if (json::Path::Root Root;
               Value != nullptr &&
               !json::fromJSON(Value, File.Metadata, Root)) {
      return createStringError("the metadata is not a map of strings");
    }
  }

  // Each byte must belong to one tensor, so that no file hides another.
  sort(Entries, [](const Entry &A, const Entry &B) {
    return std::tie(A.Begin, A.End, A.Name) < std::tie(B.Begin, B.End, B.Name);
  });
  uint64_t Claimed = 0;
  for (const Entry &E : Entries) {
    if (E.Begin != Claimed)
      return E.fail(E.Begin < Claimed ? "overlaps another"
                                      : "follows bytes that no tensor holds");
    if (E.End > Bytes.size())
      return E.fail("ends beyond the file, which is cut short");
    if (Error Fault = readTensor(E, Bytes).moveInto(File.Tensors[E.Name]))
      return Fault;
    Claimed = E.End;
  }
  if (Claimed != Bytes.size())
    return createStringError("the file has " +
                             countOf(Bytes.size() - Claimed, "byte") +
                             " after its last tensor");
  return File;
}
