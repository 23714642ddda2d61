// A TFLite model, made ready to run. Shapes are fixed as it is read, so each
// tensor has a place in one of two arrays, and each operator becomes a few
// loops over those. What depends on no input is computed then, once.

#ifndef PASSPORT_MODEL_TFLITE_GRAPH_H
#define PASSPORT_MODEL_TFLITE_GRAPH_H

#include "Model/TFLite/RandomStream.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <functional>

namespace passport::tflite {

enum class Scalar { Float, Int32, Int64, Bool };
using Shape = llvm::SmallVector<int64_t, 4>;

/// As in "float[1, 33]".
std::string describe(Scalar Of, llvm::ArrayRef<int64_t> Extents);

/// A run of elements in row-major order.
struct Span {
  uint32_t Start = 0, Size = 0;
};

struct Tensor : Span {
  Scalar Of = Scalar::Float;
  Shape Extents;
  bool IsConstant = false;

  bool isFloat() const { return Of == Scalar::Float; }
  int64_t getRank() const { return int64_t(Extents.size()); }
  std::string describe() const { return tflite::describe(Of, Extents); }
};

/// All that running a graph reads or changes.
struct Memory {
  std::vector<float> Floats;
  /// The elements of every other type.
  std::vector<int64_t> Ints;
  /// One for each operator that samples.
  std::vector<RandomStream> Streams;
  /// Why the last run's outputs mean nothing, or null.
  const char *Fault = nullptr;

  template <typename T> llvm::MutableArrayRef<T> get(Span S) {
    if constexpr (std::is_same_v<T, float>)
      return {Floats.data() + S.Start, S.Size};
    else
      return {Ints.data() + S.Start, S.Size};
  }
};

using Step = std::function<void(Memory &)>;

/// Immutable. Each user runs the steps on a copy of Initial.
struct Graph {
  static constexpr uint64_t MaxFileSize = 64 << 20;

  struct Port {
    std::string Name;
    Tensor Is;
  };

  std::vector<Port> Inputs, Outputs;
  Memory Initial;
  std::vector<Step> Steps;

  /// Reads the first subgraph of a .tflite file, as LLVM does.
  static llvm::Expected<Graph> parse(llvm::StringRef Bytes);
};

} // namespace passport::tflite

#endif // PASSPORT_MODEL_TFLITE_GRAPH_H
