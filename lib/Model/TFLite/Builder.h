// What operators are made of. A builder keeps its first failure, after which it
// makes only empty tensors and no steps. So an operator checks what it needs,
// and need not ask whether the pieces that it builds on went well.

#ifndef PASSPORT_MODEL_TFLITE_BUILDER_H
#define PASSPORT_MODEL_TFLITE_BUILDER_H

#include "Model/TFLite/Graph.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/MathExtras.h"

namespace passport::tflite {

constexpr size_t MaxRank = 8;

/// Saturates, and counts an extent of 0 as 1 if \p AsBound.
int64_t countElements(llvm::ArrayRef<int64_t> Extents, bool AsBound = false);
/// How far apart a tensor's elements are along each axis.
Shape getStrides(llvm::ArrayRef<int64_t> Extents);

class Builder {
public:
  explicit Builder(Graph &G) : G(G) {}

  /// Returns an empty tensor.
  Tensor fail(const llvm::Twine &Why);
  /// Fails by naming the type and shape of \p Found, and what was \p Wanted.
  Tensor refuse(const Tensor &Found, const llvm::Twine &Wanted);
  bool hasFailed() const { return !Failure.empty(); }
  const std::string &getFailure() const { return Failure; }

  /// A tensor of zeros. It is constant if all of \p Sources are, and there are
  /// any.
  Tensor make(Scalar Of, const Shape &Extents,
              llvm::ArrayRef<Tensor> Sources = {});
  template <typename T>
  Tensor makeConstant(Scalar Of, const Shape &Extents,
                      llvm::function_ref<T(size_t)> GetElement) {
    Tensor Out = make(Of, Extents);
    Out.IsConstant = true;
    for (size_t I = 0; I != Out.Size; ++I)
      G.Initial.get<T>(Out)[I] = GetElement(I);
    return Out;
  }

  /// Has \p Compute fill \p Out: now if it is constant, or else in each run.
  /// Each element takes about \p Cost operations.
  Tensor fill(const Tensor &Out, Step Compute, uint64_t Cost = 1);
  /// Counts operations against the limit.
  void spend(uint64_t Work);
  /// Returns its index in Memory::Streams.
  size_t addStream(RandomStream Stream);

  /// The values of a short constant of integers, such as a shape.
  Shape readInts(const Tensor &T);
  /// \p Axis, which may count from the end, as one below \p Rank.
  size_t readAxis(int64_t Axis, int64_t Rank);

  /// Fills \p Out from these places in the array that holds its type.
  Tensor copy(const Tensor &Out, std::vector<uint32_t> Places);
  /// The elements of \p From that these strides reach from \p First.
  Tensor view(const Tensor &From, const Shape &Extents, const Shape &Strides,
              int64_t First = 0);
  Tensor reshape(Tensor From, const Shape &Extents);
  Tensor transpose(const Tensor &From, llvm::ArrayRef<size_t> Axes);
  Tensor broadcast(const Tensor &From, const Shape &Extents);
  /// Broadcasts them all to one shape.
  void align(llvm::MutableArrayRef<Tensor> All);

private:
  Graph &G;
  uint64_t Elements = 0, Operations = 0;
  std::string Failure;
};

} // namespace passport::tflite

#endif // PASSPORT_MODEL_TFLITE_BUILDER_H
