#include "Model/TFLite/Builder.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace passport;
using namespace passport::tflite;

// MLGO's policies need about a hundredth of each.
constexpr uint64_t MaxElements = 1 << 23;
constexpr uint64_t MaxOperations = 1 << 27;

std::string tflite::describe(Scalar Of, ArrayRef<int64_t> Extents) {
  static constexpr const char *Names[] = {"float", "int32_t", "int64_t",
                                          "bool"};
  return formatv("{0}[{1}]", Names[unsigned(Of)],
                 make_range(Extents.begin(), Extents.end()));
}

int64_t tflite::countElements(ArrayRef<int64_t> Extents, bool AsBound) {
  uint64_t Count = 1;
  for (uint64_t Extent : Extents)
    Count = SaturatingMultiply(Count, std::max<uint64_t>(Extent, AsBound));
  return int64_t(std::min<uint64_t>(Count, INT64_MAX));
}

Shape tflite::getStrides(ArrayRef<int64_t> Extents) {
  Shape Strides;
  for (size_t Axis = 0; Axis != Extents.size(); ++Axis)
    Strides.push_back(countElements(Extents.drop_front(Axis + 1)));
  return Strides;
}

Tensor Builder::fail(const Twine &Why) {
  if (!hasFailed())
    Failure = Why.str();
  return {};
}

Tensor Builder::refuse(const Tensor &Found, const Twine &Wanted) {
  return fail("it takes " + Wanted + ", not " + Found.describe());
}

Tensor Builder::make(Scalar Of, const Shape &Extents,
                     ArrayRef<Tensor> Sources) {
  if (any_of(Extents, [](int64_t Extent) { return Extent < 0; }))
    fail(describe(Of, Extents) + " is not a shape");
  // An empty tensor's other extents still bound some loops.
  Elements = SaturatingAdd<uint64_t>(Elements, countElements(Extents, true));
  if (Elements > MaxElements)
    fail("with " + describe(Of, Extents) + ", the model is over the limit of " +
         Twine(MaxElements) + " elements");
  if (hasFailed())
    return {};

  auto Size = uint32_t(countElements(Extents));
  auto Extend = [Size](auto &Array) {
    Array.resize(Array.size() + Size);
    return uint32_t(Array.size() - Size);
  };
  return {
      {Of == Scalar::Float ? Extend(G.Initial.Floats) : Extend(G.Initial.Ints),
       Size},
      Of,
      Extents,
      !Sources.empty() &&
          all_of(Sources, [](const Tensor &T) { return T.IsConstant; })};
}

void Builder::spend(uint64_t Work) {
  Operations = SaturatingAdd(Operations, Work);
  if (Operations > MaxOperations)
    fail("the model is over the limit of " + Twine(MaxOperations) +
         " operations for a decision");
}

Tensor Builder::fill(const Tensor &Out, Step Compute, uint64_t Cost) {
  spend(SaturatingMultiply<uint64_t>(Out.Size, Cost));
  if (hasFailed())
    return {};
  if (Out.Size == 0)
    return Out;
  if (Out.IsConstant)
    Compute(G.Initial);
  else
    G.Steps.push_back(std::move(Compute));
  return G.Initial.Fault ? fail(G.Initial.Fault) : Out;
}

size_t Builder::addStream(RandomStream Stream) {
  G.Initial.Streams.push_back(Stream);
  return G.Initial.Streams.size() - 1;
}

Shape Builder::readInts(const Tensor &T) {
  if (!T.IsConstant)
    fail("a shape or an axis depends on the values of the inputs");
  if (T.isFloat() || T.Size > MaxRank)
    refuse(T, "at most " + Twine(MaxRank) + " integers");
  if (hasFailed())
    return {};
  Shape Values(G.Initial.get<int64_t>(T));
  // So no sum or product of a few overflows. A slice may end at INT64_MAX.
  for (int64_t &Value : Values)
    Value = std::clamp<int64_t>(Value, INT32_MIN, INT32_MAX);
  return Values;
}

size_t Builder::readAxis(int64_t Axis, int64_t Rank) {
  if (Axis >= -Rank && Axis < Rank)
    return Axis < 0 ? Axis + Rank : Axis;
  fail("there is no axis " + Twine(Axis) + " among " + Twine(Rank));
  return 0;
}

template <typename T> static Step makeCopy(Span To, std::vector<uint32_t> Map) {
  return [To, Map = std::move(Map)](Memory &M) {
    const T *All = M.get<T>({}).data();
    T *Out = M.get<T>(To).data();
#pragma GCC unroll 4
    for (uint32_t At : Map)
      *Out++ = All[At];
  };
}

Tensor Builder::copy(const Tensor &Out, std::vector<uint32_t> Places) {
  return fill(Out, Out.isFloat() ? makeCopy<float>(Out, std::move(Places))
                                 : makeCopy<int64_t>(Out, std::move(Places)));
}

Tensor Builder::view(const Tensor &From, const Shape &Extents,
                     const Shape &Strides, int64_t First) {
  if (First == 0 && countElements(Extents) == From.Size &&
      all_of(zip_equal(Extents, Strides, getStrides(Extents)), [](auto Axis) {
        auto [Extent, Stride, Dense] = Axis;
        return Extent == 1 || Stride == Dense;
      }))
    return reshape(From, Extents);

  Tensor Out = make(From.Of, Extents, From);
  std::vector<uint32_t> Places(Out.Size);
  Shape Index(Extents.size());
  int64_t At = From.Start + First;
  for (uint32_t &Place : Places) {
    Place = uint32_t(At);
    for (size_t Axis : reverse(seq(Extents.size()))) {
      At += Strides[Axis];
      if (++Index[Axis] != Extents[Axis])
        break;
      At -= Strides[Axis] * std::exchange(Index[Axis], 0);
    }
  }
  return copy(Out, std::move(Places));
}

Tensor Builder::reshape(Tensor From, const Shape &Extents) {
  if (countElements(Extents) != From.Size ||
      uint64_t(countElements(Extents, true)) > MaxElements ||
      any_of(Extents, [](int64_t Extent) { return Extent < 0; }))
    fail(From.describe() + " cannot become " + describe(From.Of, Extents));
  From.Extents = Extents;
  return hasFailed() ? Tensor() : From;
}

Tensor Builder::transpose(const Tensor &From, ArrayRef<size_t> Axes) {
  if (hasFailed())
    return {};
  Shape Extents, Strides, Dense = getStrides(From.Extents);
  for (size_t Axis : Axes) {
    Extents.push_back(From.Extents[Axis]);
    Strides.push_back(Dense[Axis]);
  }
  return view(From, Extents, Strides);
}

Tensor Builder::broadcast(const Tensor &From, const Shape &Extents) {
  Shape Strides(Extents.size()), Dense = getStrides(From.Extents);
  bool Fits = From.Extents.size() <= Extents.size();
  for (auto [Old, Step, New, Stride] :
       zip(reverse(From.Extents), reverse(Dense), reverse(Extents),
           reverse(Strides))) {
    Fits &= Old == New || Old == 1;
    Stride = Old == New ? Step : 0;
  }
  if (!Fits)
    return fail(From.describe() + " does not broadcast to " +
                describe(From.Of, Extents));
  return view(From, Extents, Strides);
}

void Builder::align(MutableArrayRef<Tensor> All) {
  Shape Common;
  for (const Tensor &T : All) {
    if (Common.size() < T.Extents.size())
      Common.insert(Common.begin(), T.Extents.size() - Common.size(), 1);
    for (auto [Extent, Own] : zip(reverse(Common), reverse(T.Extents)))
      Extent = Extent == 1 ? Own : Extent;
  }
  for (Tensor &T : All)
    T = broadcast(T, Common);
}
