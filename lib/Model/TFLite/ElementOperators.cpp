// Operators that treat each element alone.

#include "Model/TFLite/Operators.h"
#include "llvm/ADT/bit.h"
#include <cfloat>
#include <cmath>

using namespace llvm;
using namespace passport;
using namespace passport::tflite;
using schema::Code;

template <typename InT, typename OutT, typename FunctionT>
static Tensor map(Builder &B, const Tensor &In, Scalar Result, FunctionT F,
                  uint64_t Cost = 1) {
  Tensor Out = B.make(Result, In.Extents, In);
  return B.fill(
      Out,
      [From = Span(In), To = Span(Out), F](Memory &M) {
        transform(M.get<InT>(From), M.get<OutT>(To).begin(), F);
      },
      Cost);
}

template <typename FunctionT>
static Tensor mapFloats(Builder &B, const Tensor &In, FunctionT F) {
  return In.isFloat() ? map<float, float>(B, In, Scalar::Float, F)
                      : B.refuse(In, "floats");
}

template <float (*F)(float)> static Tensor addUnary(Builder &B, const Node &N) {
  return mapFloats(B, N.In[0], [](float X) { return F(X); });
}

static float negate(float X) { return -X; }
static float square(float X) { return X * X; }
static float invertRoot(float X) { return 1 / std::sqrt(X); }
static float logistic(float X) { return 1 / (1 + std::exp(-X)); }
static float elu(float X) { return X < 0 ? std::expm1(X) : X; }

static Tensor clamp(Builder &B, const Tensor &In, float Least, float Most) {
  return mapFloats(B, In,
                   [=](float X) { return std::min(std::max(X, Least), Most); });
}

std::pair<float, float> tflite::getFusedBounds(Builder &B,
                                               schema::Activation Kind) {
  switch (Kind) {
  case schema::Activation::NONE:
    return {-FLT_MAX, FLT_MAX};
  case schema::Activation::RELU:
    return {0, FLT_MAX};
  case schema::Activation::RELU_N1_TO_1:
    return {-1, 1};
  case schema::Activation::RELU6:
    return {0, 6};
  case schema::Activation::TANH:
    break;
  }
  // TFLite's kernels refuse these, or skip them in silence.
  B.fail("its fused activation is not one that clamps");
  return {};
}

static Tensor addRelu(Builder &B, const Node &N) {
  return clamp(B, N.In[0], 0, HUGE_VALF);
}

template <int Least, int Most>
static Tensor addClamp(Builder &B, const Node &N) {
  return clamp(B, N.In[0], Least, Most);
}

static Tensor addLeakyRelu(Builder &B, const Node &N) {
  return mapFloats(B, N.In[0],
                   [Alpha = N.get(&schema::LeakyRelu::alpha)](float X) {
                     return X > 0 ? X : Alpha * X;
                   });
}

static Tensor cast(Builder &B, const Tensor &In, Scalar To) {
  if (In.Of == To)
    return In;
  if (To == Scalar::Float)
    return map<int64_t, float>(B, In, To, [](int64_t X) { return float(X); });
  auto Narrow = [To](int64_t X) -> int64_t {
    return To == Scalar::Bool ? X != 0 : To == Scalar::Int32 ? int32_t(X) : X;
  };
  if (!In.isFloat())
    return map<int64_t, int64_t>(B, In, To, Narrow);
  return map<float, int64_t>(B, In, To, [=](float X) -> int64_t {
    if (To == Scalar::Bool)
      return X != 0;
    // TFLite leaves the rest undefined.
    return std::fabs(X) < 0x1p63F ? Narrow(int64_t(X)) : 0;
  });
}

static Tensor addCast(Builder &B, const Node &N) {
  return cast(B, N.In[0], N.Result);
}

static Tensor addNot(Builder &B, const Node &N) {
  if (N.In[0].Of != Scalar::Bool)
    return B.refuse(N.In[0], "bools");
  return map<int64_t, int64_t>(B, N.In[0], Scalar::Bool, std::logical_not());
}

static Tensor addBucketize(Builder &B, const Node &N) {
  const flatbuffers::Vector<float> *Given =
      N.get(&schema::Bucketize::boundaries);
  if (!Given || !is_sorted(*Given))
    return B.fail("its boundaries are missing, or not in order");
  // Padded to a whole binary tree, so that a search has no branch to
  // mispredict.
  uint32_t Count = Given->size(), Levels = bit_width(Count);
  Span Bounds = B.makeConstant<float>(
      Scalar::Float, {int64_t(1) << Levels},
      [&](size_t I) { return I < Given->size() ? Given->Get(I) : HUGE_VALF; });
  Tensor In = cast(B, N.In[0], Scalar::Float);
  Tensor Out = B.make(Scalar::Int32, In.Extents, In);
  struct Sought {
    float Value;
    uint32_t Index, Path;
  };
  auto Search = [=, From = Span(In), To = Span(Out)](Memory &M) {
    ArrayRef<float> Sorted = M.get<float>(Bounds), Values = M.get<float>(From);
    // Most columns are masked and hold zero, which is searched for once, first.
    SmallVector<Sought, 64> All(1);
    All.resize_for_overwrite(Values.size() + 2);
    size_t Used = 1;
    for (auto [Index, X] : enumerate(Values)) {
      All[Used] = {X, uint32_t(Index), 0};
      Used += X != 0;
    }
    All.truncate(Used);
    // In step, no search waits for another's loads.
    for (uint32_t Half = Sorted.size() / 2; Half != 0; Half /= 2)
      for (Sought &S : All)
        S.Path =
            (2 * S.Path) + !(S.Value < Sorted[(((2 * S.Path) + 1) * Half) - 1]);
    MutableArrayRef<int64_t> Buckets = M.get<int64_t>(To);
    fill(Buckets, std::min(All[0].Path, Count));
    for (const Sought &S : drop_begin(All))
      Buckets[S.Index] = std::min(S.Path, Count);
  };
  return B.fill(Out, Search, Levels + 1);
}

template <typename InT, typename OutT, typename FunctionT>
static Tensor combine(Builder &B, ArrayRef<Tensor> In, Scalar Result,
                      FunctionT F) {
  Tensor Out = B.make(Result, In[0].Extents, In);
  return B.fill(
      Out, [X = Span(In[0]), Y = Span(In[1]), To = Span(Out), F](Memory &M) {
        ArrayRef<InT> Left = M.get<InT>(X);
        std::transform(Left.begin(), Left.end(), M.get<InT>(Y).begin(),
                       M.get<OutT>(To).begin(), F);
      });
}

/// The last two inputs must be of one type.
static SmallVector<Tensor, 3> alignInputs(Builder &B, const Node &N) {
  SmallVector<Tensor, 3> In = N.In;
  if (const Tensor &Other = In.end()[-2]; In.back().Of != Other.Of)
    B.refuse(In.back(), "the type of " + Other.describe());
  B.align(In);
  return In;
}

template <typename FunctionT>
static Tensor addComparison(Builder &B, const Node &N) {
  SmallVector<Tensor, 3> In = alignInputs(B, N);
  return In[0].isFloat()
             ? combine<float, int64_t>(B, In, Scalar::Bool, FunctionT())
             : combine<int64_t, int64_t>(B, In, Scalar::Bool, FunctionT());
}

template <bool IsMaximum> static Tensor addExtreme(Builder &B, const Node &N) {
  SmallVector<Tensor, 3> In = alignInputs(B, N);
  auto Pick = [](auto X, auto Y) {
    return (IsMaximum ? X > Y : X < Y) ? X : Y;
  };
  return In[0].isFloat() ? combine<float, float>(B, In, Scalar::Float, Pick)
                         : combine<int64_t, int64_t>(B, In, In[0].Of, Pick);
}

template <typename FunctionT, typename OptionsT>
static Tensor addArithmetic(Builder &B, const Node &N) {
  SmallVector<Tensor, 3> In = alignInputs(B, N);
  schema::Activation Fused = N.get(&OptionsT::activation);
  if (In[0].isFloat())
    return combine<float, float>(
        B, In, Scalar::Float,
        [Bounds = getFusedBounds(B, Fused)](float X, float Y) {
          return std::min(std::max(FunctionT()(X, Y), Bounds.first),
                          Bounds.second);
        });
  if (std::is_same_v<OptionsT, schema::Div> || In[0].Of == Scalar::Bool ||
      Fused != schema::Activation::NONE)
    return B.refuse(In[0], "floats");
  // Unsigned, so that it may wrap.
  return cast(B,
              combine<int64_t, int64_t>(
                  B, In, Scalar::Int64,
                  [](uint64_t X, uint64_t Y) { return FunctionT()(X, Y); }),
              In[0].Of);
}

static Tensor addSquaredDifference(Builder &B, const Node &N) {
  return mapFloats(B, addArithmetic<std::minus<>, schema::Sub>(B, N), square);
}

template <typename T> static Tensor select(Builder &B, ArrayRef<Tensor> In) {
  Tensor Out = B.make(In[1].Of, In[1].Extents, In);
  return B.fill(Out, [If = Span(In[0]), Then = Span(In[1]), Else = Span(In[2]),
                      To = Span(Out)](Memory &M) {
    for (auto [Holds, X, Y, Result] :
         zip(M.get<int64_t>(If), M.get<T>(Then), M.get<T>(Else), M.get<T>(To)))
      Result = Holds ? X : Y;
  });
}

static Tensor addSelectV2(Builder &B, const Node &N) {
  if (N.In[0].Of != Scalar::Bool)
    return B.refuse(N.In[0], "bools");
  SmallVector<Tensor, 3> In = alignInputs(B, N);
  return In[1].isFloat() ? select<float>(B, In) : select<int64_t>(B, In);
}

/// In the older form, a condition of lower rank chooses along the first axis.
static Tensor addSelect(Builder &B, const Node &N) {
  Node Padded = N;
  Shape &Extents = Padded.In[0].Extents;
  Extents.resize(std::max(Extents.size(), N.In[1].Extents.size()), 1);
  return addSelectV2(B, Padded);
}

/// Its inputs are the indices, their bound, and the values for "on" and "off".
static Tensor addOneHot(Builder &B, const Node &N) {
  const Tensor &Indices = N.In[0];
  Shape Depth = B.readInts(N.In[1]), Extents = Indices.Extents;
  if (Indices.isFloat() || Depth.size() != 1)
    return B.fail("it takes integers, and one depth");
  size_t Axis = B.readAxis(N.get(&schema::OneHot::axis), Indices.getRank() + 1);
  Depth.append(Extents.size() - Axis, 1);
  Extents.insert(Extents.begin() + Axis, 1);
  Tensor Counting = B.makeConstant<int64_t>(
      Indices.Of, Depth, [](size_t I) { return int64_t(I); });
  Tensor IsOn = addComparison<std::equal_to<>>(
      B, {N.Entry, {B.reshape(Indices, Extents), Counting}, Scalar::Bool});
  return addSelectV2(B, {N.Entry, {IsOn, N.In[2], N.In[3]}, N.Result});
}

ArrayRef<Operator> tflite::getElementOperators() {
  static constexpr Operator All[] = {
      {Code::ABS, 1, 1, addUnary<fabsf>},
      {Code::ELU, 1, 1, addUnary<elu>},
      {Code::EXP, 1, 1, addUnary<expf>},
      {Code::LOG, 1, 1, addUnary<logf>},
      {Code::LOGISTIC, 1, 1, addUnary<logistic>},
      {Code::NEG, 1, 1, addUnary<negate>},
      {Code::RSQRT, 1, 1, addUnary<invertRoot>},
      {Code::SQRT, 1, 1, addUnary<sqrtf>},
      {Code::SQUARE, 1, 1, addUnary<square>},
      {Code::LEAKY_RELU, 1, 1, addLeakyRelu},
      {Code::RELU, 1, 1, addRelu},
      {Code::RELU6, 1, 1, addClamp<0, 6>},
      {Code::RELU_N1_TO_1, 1, 1, addClamp<-1, 1>},
      {Code::TANH, 1, 1, addUnary<tanhf>},
      {Code::BUCKETIZE, 1, 1, addBucketize},
      {Code::CAST, 1, 1, addCast},
      {Code::ADD, 2, 2, addArithmetic<std::plus<>, schema::Add>},
      {Code::SUB, 2, 2, addArithmetic<std::minus<>, schema::Sub>},
      {Code::MUL, 2, 2, addArithmetic<std::multiplies<>, schema::Mul>},
      {Code::DIV, 2, 2, addArithmetic<std::divides<>, schema::Div>},
      {Code::SQUARED_DIFFERENCE, 2, 2, addSquaredDifference},
      {Code::MAXIMUM, 2, 2, addExtreme<true>},
      {Code::MINIMUM, 2, 2, addExtreme<false>},
      {Code::EQUAL, 2, 2, addComparison<std::equal_to<>>},
      {Code::NOT_EQUAL, 2, 2, addComparison<std::not_equal_to<>>},
      {Code::GREATER, 2, 2, addComparison<std::greater<>>},
      {Code::GREATER_EQUAL, 2, 2, addComparison<std::greater_equal<>>},
      {Code::LESS, 2, 2, addComparison<std::less<>>},
      {Code::LESS_EQUAL, 2, 2, addComparison<std::less_equal<>>},
      {Code::LOGICAL_AND, 2, 2, addComparison<std::logical_and<>>},
      {Code::LOGICAL_OR, 2, 2, addComparison<std::logical_or<>>},
      {Code::LOGICAL_NOT, 1, 1, addNot},
      {Code::ONE_HOT, 4, 4, addOneHot},
      {Code::SELECT, 3, 3, addSelect},
      {Code::SELECT_V2, 3, 3, addSelectV2}};
  return All;
}
