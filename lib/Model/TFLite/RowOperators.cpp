// Operators that combine the elements of a row: dense layers and reductions.
// Each sum is taken in one order, whatever the width of the CPU's vectors.

#include "Model/TFLite/Operators.h"
#include "llvm/ADT/bit.h"
#include <cmath>
#include <numeric>

using namespace llvm;
using namespace passport;
using namespace passport::tflite;
using schema::Code;

namespace {

using FourFloats = float __attribute__((vector_size(16)));

/// An input of a dense layer that is not zero, and where its weights are.
struct Term {
  float Value;
  uint32_t FirstWeight;
};

} // namespace

/// Computes outputs from \p At, in blocks of as many as stay in registers.
template <typename LanesT, size_t Count>
static void sumTerms(ArrayRef<Term> Terms, ArrayRef<float> Weights,
                     ArrayRef<float> Bias, float *Out, size_t &At) {
  constexpr size_t Lanes = std::is_same_v<LanesT, FourFloats> ? 4 : 1;
  for (; At + (Count * Lanes) <= Bias.size(); At += Count * Lanes) {
    LanesT Sums[Count] = {}, Loaded;
    for (const Term &T : Terms)
      for (size_t I = 0; I != Count; ++I) {
        std::memcpy(&Loaded, &Weights[At + T.FirstWeight + (I * Lanes)],
                    sizeof(Loaded));
        Sums[I] += T.Value * Loaded;
      }
    for (size_t I = 0; I != Count; ++I) {
      std::memcpy(&Loaded, &Bias[At + (I * Lanes)], sizeof(Loaded));
      Loaded += Sums[I];
      std::memcpy(Out + At + (I * Lanes), &Loaded, sizeof(Loaded));
    }
  }
}

/// \p Weights has a row for each input. Outputs are clamped to \p Bounds.
static void applyLayer(ArrayRef<float> In, ArrayRef<float> Weights,
                       ArrayRef<float> Bias, std::pair<float, float> Bounds,
                       float *Out) {
  size_t Outputs = Bias.size(), Width = Weights.size() / Outputs;
  SmallVector<Term, 256> Terms;
  Terms.resize_for_overwrite(Width);
  auto Compute = [&](size_t Row) {
    size_t Count = 0, At = 0;
    for (auto [I, X] : enumerate(In.slice(Row * Width, Width))) {
      Terms[Count] = {X, uint32_t(I * Outputs)};
      Count += bit_cast<uint32_t>(X) != 0;
    }
    ArrayRef<Term> Used(Terms.data(), Count);
    float *Results = Out + (Row * Outputs);
    sumTerms<FourFloats, 10>(Used, Weights, Bias, Results, At);
    sumTerms<FourFloats, 4>(Used, Weights, Bias, Results, At);
    sumTerms<float, 1>(Used, Weights, Bias, Results, At);
    for (float &Y : MutableArrayRef(Results, Outputs))
      Y = std::min(std::max(Y, Bounds.first), Bounds.second);
  };
  // Masked columns give equal rows. Most are masked, and the last register's
  // nearly always is.
  size_t Rows = In.size() / Width, Likely = Rows - std::min<size_t>(Rows, 2);
  Compute(Likely);
  for (size_t Row = 0; Row != Rows; ++Row)
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): bits will do.
    if (std::memcmp(&In[Row * Width], &In[Likely * Width],
                    Width * sizeof(float)) != 0)
      Compute(Row);
    else if (Row != Likely)
      std::copy_n(Out + (Likely * Outputs), Outputs, Out + (Row * Outputs));
}

static Tensor addFullyConnected(Builder &B, const Node &N) {
  using Options = schema::FullyConnected;
  const Tensor &In = N.In[0], &Given = N.In[1];
  if (!Given.isFloat() || Given.getRank() != 2 || Given.Size == 0 ||
      N.get(&Options::layout))
    return B.refuse(Given, "a plain matrix of floats");
  int64_t Outputs = Given.Extents[0], Width = Given.Extents[1];
  bool KeepsRank = N.get(&Options::keeps_rank);
  if (!In.isFloat() || In.Size % Width ||
      (KeepsRank && (In.Extents.empty() || In.Extents.back() != Width)))
    return B.refuse(In, "rows of " + Twine(Width) + " floats");
  Tensor Bias = N.In.size() == 3
                    ? N.In[2]
                    : B.makeConstant<float>(Scalar::Float, {Outputs},
                                            [](size_t) { return 0.0F; });
  if (!Bias.isFloat() || Bias.Size != Outputs)
    return B.refuse(Bias, "a bias of " + Twine(Outputs) + " floats");

  Shape Extents = KeepsRank ? In.Extents : Shape{In.Size / Width, 0};
  Extents.back() = Outputs;
  Tensor Out = B.make(Scalar::Float, Extents, N.In);
  Step Apply = [Bounds = getFusedBounds(B, N.get(&Options::activation)),
                From = Span(In), Weights = Span(B.transpose(Given, {1, 0})),
                Bias = Span(Bias), To = Span(Out)](Memory &M) {
    applyLayer(M.get<float>(From), M.get<float>(Weights), M.get<float>(Bias),
               Bounds, M.get<float>(To).data());
  };
  return B.fill(Out, std::move(Apply), Width);
}

/// Has \p F make one element of all those along the axes of the second input.
template <typename InT, typename OutT, typename FunctionT>
static Tensor reduce(Builder &B, const Node &N, Scalar Result, FunctionT F) {
  const Tensor &In = N.In[0];
  SmallVector<size_t> Reduced, Order;
  for (int64_t Axis : B.readInts(N.In[1]))
    Reduced.push_back(B.readAxis(Axis, In.getRank()));
  Shape Extents;
  for (auto [Axis, Extent] : enumerate(In.Extents)) {
    Order.push_back(Axis);
    if (!is_contained(Reduced, Axis))
      Extents.push_back(Extent);
    else if (N.get(&schema::Reducer::keeps_rank))
      Extents.push_back(1);
  }
  if (In.Size == 0)
    return B.refuse(In, "some elements");
  sort(Order, [&](size_t X, size_t Y) {
    return std::pair(is_contained(Reduced, X), X) <
           std::pair(is_contained(Reduced, Y), Y);
  });
  Span Rows = B.transpose(In, Order);
  Tensor Out = B.make(Result, Extents, In);
  size_t Width = In.Size / countElements(Extents);
  auto Each = [Rows, To = Span(Out), Width, F](Memory &M) {
    for (auto [Row, Value] : enumerate(M.get<OutT>(To)))
      Value = F(M.get<InT>(Rows).slice(Row * Width, Width));
  };
  return B.fill(Out, Each, Width);
}

template <bool IsMaximum, bool GivesIndex>
static Tensor addExtreme(Builder &B, const Node &N) {
  auto Find = [](auto Row) {
    auto *Found = IsMaximum ? max_element(Row) : min_element(Row);
    if constexpr (GivesIndex)
      return Found - Row.begin();
    else
      return *Found;
  };
  if (GivesIndex && (N.Result == Scalar::Float || N.Result == Scalar::Bool))
    return B.fail("an index is an integer");
  Scalar Result = GivesIndex ? N.Result : N.In[0].Of;
  using OfFloats = std::conditional_t<GivesIndex, int64_t, float>;
  return N.In[0].isFloat() ? reduce<float, OfFloats>(B, N, Result, Find)
                           : reduce<int64_t, int64_t>(B, N, Result, Find);
}

template <typename FunctionT, int First>
static Tensor addTotal(Builder &B, const Node &N) {
  if (N.In[0].isFloat())
    return reduce<float, float>(B, N, Scalar::Float, [](ArrayRef<float> Row) {
      return std::accumulate(Row.begin(), Row.end(), float(First), FunctionT());
    });
  return reduce<int64_t, int64_t>(B, N, N.In[0].Of, [](ArrayRef<int64_t> Row) {
    return int64_t(
        std::accumulate(Row.begin(), Row.end(), uint64_t(First), FunctionT()));
  });
}

static Tensor addMean(Builder &B, const Node &N) {
  if (!N.In[0].isFloat())
    return B.refuse(N.In[0], "floats");
  return reduce<float, float>(B, N, Scalar::Float, [](ArrayRef<float> Row) {
    return std::accumulate(Row.begin(), Row.end(), 0.0F) / float(Row.size());
  });
}

template <bool IsLog> static Tensor addSoftmax(Builder &B, const Node &N) {
  const Tensor &In = N.In[0];
  if (!In.isFloat() || In.Extents.empty())
    return B.refuse(In, "rows of floats");
  Tensor Out = B.make(Scalar::Float, In.Extents, In);
  float Beta = IsLog ? 1 : N.get(&schema::Softmax::beta);
  return B.fill(Out, [From = Span(In), To = Span(Out), Beta,
                      Width = size_t(In.Extents.back())](Memory &M) {
    for (size_t At = 0; At != From.Size; At += Width) {
      ArrayRef<float> Row = M.get<float>(From).slice(At, Width);
      float Greatest = *max_element(Row), Sum = 0;
      for (float X : Row)
        Sum += std::exp(Beta * (X - Greatest));
      transform(Row, &M.get<float>(To)[At], [&](float X) {
        return IsLog ? X - Greatest - std::log(Sum)
                     : std::exp(Beta * (X - Greatest)) / Sum;
      });
    }
  });
}

ArrayRef<Operator> tflite::getRowOperators() {
  static constexpr Operator All[] = {
      {Code::FULLY_CONNECTED, 2, 3, addFullyConnected},
      {Code::ARG_MAX, 2, 2, addExtreme<true, true>},
      {Code::ARG_MIN, 2, 2, addExtreme<false, true>},
      {Code::REDUCE_MAX, 2, 2, addExtreme<true, false>},
      {Code::REDUCE_MIN, 2, 2, addExtreme<false, false>},
      {Code::REDUCE_PROD, 2, 2, addTotal<std::multiplies<>, 1>},
      {Code::SUM, 2, 2, addTotal<std::plus<>, 0>},
      {Code::MEAN, 2, 2, addMean},
      {Code::LOG_SOFTMAX, 1, 1, addSoftmax<true>},
      {Code::SOFTMAX, 1, 1, addSoftmax<false>}};
  return All;
}
