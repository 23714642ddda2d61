#include "Model/Safetensors.h"
#include "Support/Diagnostics.h"
#include "Support/JSON.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Endian.h"
#include <cmath>

using namespace llvm;
using namespace passport;

/// Takes the header off the front of \p Bytes.
static Expected<json::Value> consumeHeader(StringRef &Bytes) {
  if (Bytes.empty())
    return createStringError("the file is empty");
  if (Bytes.starts_with("version https://git-lfs"))
    return createStringError(
        "the file is a Git LFS pointer; fetch the model with 'git lfs pull'");
  if (all_of(Bytes.take_front(8),
             [](char C) { return isPrint(C) || isSpace(C); }))
    return createStringError("the file is text, not safetensors");
  if (Bytes.size() < 8)
    return createStringError("the file is cut short");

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

/// \p Unread is what is left of the file's data for tensors to claim.
static Expected<Safetensors::Tensor> readTensor(StringRef Name,
                                                const json::Value &Entry,
                                                StringRef Data,
                                                uint64_t &Unread) {
  auto Fail = [&](const Twine &Why) {
    return createStringError("tensor " + quote(Name) + " " + Why);
  };
  Safetensors::Tensor T;
  std::string Type;
  std::vector<uint64_t> Offsets;
  json::Path::Root Root;
  json::ObjectMapper Fields(Entry, Root);
  if (!Fields || !Fields.map("dtype", Type) || !Fields.map("shape", T.Shape) ||
      !Fields.map("data_offsets", Offsets))
    return Fail("is malformed: " + toString(Root.getError()));
  if (Type != "F32")
    return Fail("has type " + quote(Type) + ", not F32");
  if (Offsets.size() != 2 || Offsets[0] > Offsets[1])
    return Fail("has malformed offsets");
  if (Offsets[1] > Data.size())
    return Fail("ends beyond the file, which is cut short");

  uint64_t Size = sizeof(float);
  for (uint64_t Extent : T.Shape)
    Size = SaturatingMultiply(Size, Extent);
  if (Size != Offsets[1] - Offsets[0])
    return Fail("has a shape that does not match its size");
  if (Size > Unread)
    return Fail("overlaps another");
  Unread -= Size;
  for (uint64_t At = Offsets[0]; At != Offsets[1]; At += sizeof(float))
    T.Values.push_back(
        bit_cast<float>(support::endian::read32le(Data.data() + At)));
  if (!all_of(T.Values, [](float V) { return std::isfinite(V); }))
    return Fail("holds NaN or infinity");
  return T;
}

Expected<Safetensors> Safetensors::parse(StringRef Bytes) {
  Expected<json::Value> Header = consumeHeader(Bytes);
  if (!Header)
    return Header.takeError();

  Safetensors File;
  uint64_t Unread = Bytes.size();
  // In sorted order, so that a file with two faults always reports the same.
  for (const auto *Entry : json::sortedElements(*Header->getAsObject())) {
    const auto &[Name, Value] = *Entry;
    if (Name == "__metadata__") {
      json::Path::Root Root;
      if (!json::fromJSON(Value, File.Metadata, Root))
        return createStringError("the metadata is not a map of strings");
      continue;
    }
    Expected<Tensor> T = readTensor(Name, Value, Bytes, Unread);
    if (!T)
      return T.takeError();
    File.Tensors[Name.str()] = std::move(*T);
  }
  return File;
}
