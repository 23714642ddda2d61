// Operators that sample. Each turns its stream's bits into values as TFLite
// does, so that the two can be compared exactly.

#include "Model/TFLite/Operators.h"
#include "llvm/ADT/bit.h"
#include <cmath>

using namespace llvm;
using namespace passport;
using namespace passport::tflite;
using schema::Code;

/// From 0 to below 1.
static float toFloat(uint32_t Bits) {
  return float(Bits & 0x7FFFFF) * 0x1p-23F;
}
static double toDouble(uint32_t High, uint32_t Low) {
  return double(Make_64(High & 0xFFFFF, Low)) * 0x1p-52;
}

static size_t addStream(Builder &B, const Node &N) {
  return B.addStream({uint64_t(N.get(&schema::Random::seed)),
                      uint64_t(N.get(&schema::Random::seed2))});
}

static float drawUniform(ArrayRef<uint32_t> Block, size_t I) {
  return toFloat(Block[I]);
}

/// By the Box-Muller transform, of each pair.
static float drawNormal(ArrayRef<uint32_t> Block, size_t I) {
  float Radius =
      std::sqrt(-2 * std::log(std::max(toFloat(Block[I & ~1]), 1e-7F)));
  auto Angle = float(2 * numbers::pi * toFloat(Block[I | 1]));
  return Radius * (I & 1 ? std::cos(Angle) : std::sin(Angle));
}

template <auto Draw> static Tensor addFloats(Builder &B, const Node &N) {
  Tensor Out = B.make(Scalar::Float, B.readInts(N.In[0]));
  return B.fill(Out, [To = Span(Out), Stream = addStream(B, N)](Memory &M) {
    std::array<uint32_t, 4> Block = {};
    for (auto [I, Value] : enumerate(M.get<float>(To))) {
      if (I % 4 == 0)
        Block = M.Streams[Stream].next();
      Value = Draw(Block, I % 4);
    }
  });
}

static Tensor addMultinomial(Builder &B, const Node &N) {
  const Tensor &Logits = N.In[0];
  Shape Count = B.readInts(N.In[1]);
  if (!Logits.isFloat() || Logits.getRank() != 2 || Logits.Size == 0)
    return B.refuse(Logits, "a matrix of floats");
  if (Count.size() != 1 || N.Result == Scalar::Float)
    return B.fail("it takes one count, and gives integers");
  Tensor Out = B.make(N.Result, {Logits.Extents[0], Count[0]});
  size_t Rows = Logits.Extents[0], Width = Logits.Extents[1], Draws = Count[0];

  auto Sample = [=, From = Span(Logits), To = Span(Out),
                 Index = addStream(B, N)](Memory &M) {
    RandomStream Stream = M.Streams[Index];
    // TFLite sets this many blocks aside for a run.
    M.Streams[Index].Position += 512 * Rows * alignTo(Draws, 4);
    std::array<uint32_t, 4> Block = {};
    for (size_t Row = 0; Row != Rows; ++Row) {
      ArrayRef<float> Values = M.get<float>(From).slice(Row * Width, Width);
      double Greatest = -HUGE_VAL, Total = 0;
      for (double X : Values)
        Greatest = std::isfinite(X) ? std::max(Greatest, X) : Greatest;
      SmallVector<double, 64> Totals;
      // A masked column would underflow, which is slow.
      for (double X : Values)
        Totals.push_back(Total += std::isfinite(X) && X - Greatest > -750
                                      ? std::exp(X - Greatest)
                                      : 0);
      for (size_t I = Row * Draws; I != (Row + 1) * Draws; ++I) {
        if (I % 2 == 0)
          Block = Stream.next();
        double Drawn = toDouble(Block[I % 2 * 2], Block[(I % 2 * 2) + 1]);
        M.get<int64_t>(To)[I] =
            upper_bound(Totals, Drawn * Total) - Totals.begin();
      }
    }
  };
  return B.fill(Out, Sample, Width);
}

/// An epsilon-greedy policy has this. TFLite itself cannot run it.
static Tensor addUniformInts(Builder &B, const Node &N) {
  Shape Least = B.readInts(N.In[1]), End = B.readInts(N.In[2]);
  if (Least.size() != 1 || End.size() != 1 || Least[0] >= End[0] ||
      N.Result == Scalar::Float)
    return B.fail("it takes one range that is not empty, and gives integers");
  Tensor Out = B.make(N.Result, B.readInts(N.In[0]));
  return B.fill(Out, [To = Span(Out), Stream = addStream(B, N), From = Least[0],
                      Count = uint64_t(End[0] - Least[0])](Memory &M) {
    for (int64_t &Value : M.get<int64_t>(To)) {
      std::array<uint32_t, 4> Block = M.Streams[Stream].next();
      Value = From + int64_t(Make_64(Block[1], Block[0]) % Count);
    }
  });
}

ArrayRef<Operator> tflite::getRandomOperators() {
  static constexpr Operator All[] = {
      {Code::MULTINOMIAL, 2, 2, addMultinomial},
      {Code::RANDOM_STANDARD_NORMAL, 1, 1, addFloats<drawNormal>},
      {Code::RANDOM_UNIFORM, 1, 1, addFloats<drawUniform>},
      {Code::CUSTOM, 3, 3, addUniformInts, "RandomUniformInt"}};
  return All;
}
