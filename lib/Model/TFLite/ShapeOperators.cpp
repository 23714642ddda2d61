// Operators that move elements, and compute none.

#include "Model/TFLite/Operators.h"

using namespace llvm;
using namespace passport;
using namespace passport::tflite;
using schema::Code;

static Tensor addShape(Builder &B, const Node &N) {
  if (N.Result == Scalar::Float)
    return B.fail("a shape is not of floats");
  return B.makeConstant<int64_t>(N.Result, {N.In[0].getRank()},
                                 [&](size_t I) { return N.In[0].Extents[I]; });
}

static Tensor addReshape(Builder &B, const Node &N) {
  Shape Extents = B.readInts(N.In[1]);
  if (int64_t *Open = find(Extents, -1); Open != Extents.end()) {
    *Open = 1;
    *Open = N.In[0].Size / countElements(Extents, /*AsBound=*/true);
  }
  return B.reshape(N.In[0], Extents);
}

static Tensor insertAxis(Builder &B, const Tensor &In, int64_t Axis) {
  Shape Extents = In.Extents;
  Extents.insert(Extents.begin() + B.readAxis(Axis, In.getRank() + 1), 1);
  return B.reshape(In, Extents);
}

static Tensor addExpandDims(Builder &B, const Node &N) {
  Shape Axis = B.readInts(N.In[1]);
  return Axis.size() == 1 ? insertAxis(B, N.In[0], Axis[0])
                          : B.refuse(N.In[1], "one axis");
}

static Tensor addSqueeze(Builder &B, const Node &N) {
  const Tensor &In = N.In[0];
  const flatbuffers::Vector<int32_t> *Axes = N.get(&schema::Squeeze::axes);
  bool IsListed = Axes && Axes->size() != 0;
  B.spend(IsListed ? Axes->size() * MaxRank : 0);
  Shape Extents;
  for (int64_t Axis = 0; Axis != In.getRank(); ++Axis)
    if (IsListed ? !is_contained(*Axes, Axis) &&
                       !is_contained(*Axes, Axis - In.getRank())
                 : In.Extents[Axis] != 1)
      Extents.push_back(In.Extents[Axis]);
  return B.reshape(In, Extents);
}

static Tensor addBroadcastTo(Builder &B, const Node &N) {
  return B.broadcast(N.In[0], B.readInts(N.In[1]));
}

static Tensor addFill(Builder &B, const Node &N) {
  return B.broadcast(N.In[1], B.readInts(N.In[0]));
}

static Tensor addZerosLike(Builder &B, const Node &N) {
  Tensor Out = B.make(N.In[0].Of, N.In[0].Extents);
  Out.IsConstant = true;
  return Out;
}

static Tensor addTile(Builder &B, const Node &N) {
  const Tensor &In = N.In[0];
  Shape Times = B.readInts(N.In[1]);
  if (Times.size() != In.Extents.size())
    return B.refuse(N.In[1], "a count for each axis of " + In.describe());
  // Before each axis goes a new one, along which nothing moves.
  Shape Doubled, Strides, Extents;
  for (auto [Count, Extent, Stride] :
       zip(Times, In.Extents, getStrides(In.Extents))) {
    Doubled.append({Count, Extent});
    Strides.append({0, Stride});
    Extents.push_back(Count * Extent);
  }
  return B.reshape(B.view(In, Doubled, Strides), Extents);
}

static Tensor addTranspose(Builder &B, const Node &N) {
  const Tensor &In = N.In[0];
  SmallVector<size_t> Axes;
  for (int64_t Axis : B.readInts(N.In[1]))
    Axes.push_back(B.readAxis(Axis, In.getRank()));
  auto All = seq(In.Extents.size());
  if (!std::is_permutation(Axes.begin(), Axes.end(), All.begin(), All.end()))
    return B.refuse(N.In[1], "each axis of " + In.describe() + " once");
  return B.transpose(In, Axes);
}

static Tensor addStridedSlice(Builder &B, const Node &N) {
  using Options = schema::StridedSlice;
  if (N.get(&Options::ellipsis_mask) || N.get(&Options::new_axis_mask) ||
      N.get(&Options::is_offset))
    return B.fail("a slice with an ellipsis, a new axis or offsets does not "
                  "run");
  const Tensor &In = N.In[0];
  Shape Begins = B.readInts(N.In[1]), Ends = B.readInts(N.In[2]),
        Steps = B.readInts(N.In[3]);
  if (!all_equal({Begins.size(), Ends.size(), Steps.size()}) ||
      Steps.size() > In.Extents.size() || is_contained(Steps, 0))
    return B.fail("its bounds and steps do not fit " + In.describe());

  Shape Extents, Strides, Dense = getStrides(In.Extents);
  int64_t First = 0;
  for (size_t Axis = 0; Axis != In.Extents.size(); ++Axis) {
    int64_t Size = In.Extents[Axis], Begin = 0, End = Size, Step = 1;
    if (Axis < Steps.size()) {
      auto Has = [&](auto Mask) { return N.get(Mask) & (1 << Axis); };
      bool Shrinks = Has(&Options::shrink_mask);
      Step = Shrinks ? 1 : Steps[Axis];
      int64_t Low = Step > 0 ? 0 : -1, High = Low + Size;
      auto Place = [&](int64_t At) {
        return std::clamp(At < 0 ? At + Size : At, Low, High);
      };
      Begin = Has(&Options::begin_mask) ? (Step > 0 ? Low : High)
                                        : Place(Begins[Axis]);
      End =
          Has(&Options::end_mask) ? (Step > 0 ? High : Low) : Place(Ends[Axis]);
      First += Begin * Dense[Axis];
      if (Shrinks && Begin == Size)
        return B.fail("its index is beyond " + In.describe());
      if (Shrinks)
        continue;
    }
    Extents.push_back(
        std::max<int64_t>(divideCeilSigned(End - Begin, Step), 0));
    Strides.push_back(Step * Dense[Axis]);
  }
  return B.view(In, Extents, Strides, First);
}

static Tensor concatenate(Builder &B, ArrayRef<Tensor> Parts, int64_t Given) {
  size_t Axis = B.readAxis(Given, Parts[0].getRank());
  if (B.hasFailed())
    return {};
  Shape Extents = Parts[0].Extents;
  int64_t Length = 0;
  for (const Tensor &Part : Parts) {
    if (Part.Extents.size() == Extents.size())
      Extents[Axis] = Part.Extents[Axis];
    if (Part.Extents != Extents || Part.Of != Parts[0].Of)
      return B.refuse(Part, "what can be joined to " + Parts[0].describe());
    Length += Extents[Axis];
  }
  Extents[Axis] = Length;
  Tensor Out = B.make(Parts[0].Of, Extents, Parts);
  int64_t Rows = countElements(ArrayRef(Extents).take_front(Axis));
  B.spend(SaturatingMultiply<uint64_t>(Rows, Parts.size()));
  if (B.hasFailed())
    return {};
  std::vector<uint32_t> Places;
  for (int64_t Row = 0; Row != Rows; ++Row)
    for (const Tensor &Part : Parts) {
      uint32_t Width = Part.Size / Rows, Start = Part.Start + (Row * Width);
      append_range(Places, seq(Start, Start + Width));
    }
  return B.copy(Out, std::move(Places));
}

static Tensor addConcatenation(Builder &B, const Node &N) {
  if (N.get(&schema::Concatenation::activation) != schema::Activation::NONE)
    return B.fail("it has a fused activation, which TFLite refuses too");
  return concatenate(B, N.In, N.get(&schema::Concatenation::axis));
}

static Tensor addPack(Builder &B, const Node &N) {
  int64_t Axis = N.get(&schema::Pack::axis);
  SmallVector<Tensor, 3> Parts;
  for (const Tensor &In : N.In)
    Parts.push_back(insertAxis(B, In, Axis));
  return concatenate(B, Parts, Axis);
}

/// \p From has \p Count slices of \p Width elements, again and again.
template <typename T>
static Step makeGather(Span From, Span Indices, Span To, int64_t Count,
                       int64_t Width) {
  return [=](Memory &M) {
    const T *Slices = M.get<T>(From).data();
    MutableArrayRef<T> Out = M.get<T>(To);
    for (T *Next = Out.begin(); Next != Out.end(); Slices += Count * Width)
      for (int64_t Index : M.get<int64_t>(Indices)) {
        if (Index < 0 || Index >= Count) {
          M.Fault = "an index of GATHER is out of range";
          return;
        }
        Next = std::copy_n(Slices + (Index * Width), Width, Next);
      }
  };
}

static Tensor addGather(Builder &B, const Node &N) {
  const Tensor &From = N.In[0], &Indices = N.In[1];
  size_t Axis = B.readAxis(N.get(&schema::Gather::axis), From.getRank());
  if (Indices.isFloat())
    B.refuse(Indices, "integers");
  if (N.get(&schema::Gather::batch_axes))
    B.fail("gathering by batches does not run");
  if (B.hasFailed())
    return {};
  ArrayRef<int64_t> After = ArrayRef(From.Extents).drop_front(Axis + 1);
  Shape Extents(ArrayRef(From.Extents).take_front(Axis));
  Extents.append(Indices.Extents);
  append_range(Extents, After);
  Tensor Out = B.make(From.Of, Extents, N.In);
  auto Make = From.isFloat() ? makeGather<float> : makeGather<int64_t>;
  return B.fill(
      Out, Make(From, Indices, Out, From.Extents[Axis], countElements(After)));
}

ArrayRef<Operator> tflite::getShapeOperators() {
  constexpr unsigned Many = 1024;
  static constexpr Operator All[] = {
      {Code::BROADCAST_TO, 2, 2, addBroadcastTo},
      {Code::CONCATENATION, 1, Many, addConcatenation},
      {Code::EXPAND_DIMS, 2, 2, addExpandDims},
      {Code::FILL, 2, 2, addFill},
      {Code::GATHER, 2, 2, addGather},
      {Code::PACK, 1, Many, addPack},
      {Code::RESHAPE, 2, 2, addReshape},
      {Code::SHAPE, 1, 1, addShape},
      {Code::SQUEEZE, 1, 1, addSqueeze},
      {Code::STRIDED_SLICE, 4, 4, addStridedSlice},
      {Code::TILE, 2, 2, addTile},
      {Code::TRANSPOSE, 2, 2, addTranspose},
      {Code::ZEROS_LIKE, 1, 1, addZerosLike}};
  return All;
}
