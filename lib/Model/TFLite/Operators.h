// The operators that run, in four families. docs/formats.md lists them.

#ifndef PASSPORT_MODEL_TFLITE_OPERATORS_H
#define PASSPORT_MODEL_TFLITE_OPERATORS_H

#include "Model/TFLite/Builder.h"
#include "Schema_generated.h"

namespace passport::tflite {

/// One use of an operator.
struct Node {
  const schema::Operator &Entry;
  llvm::SmallVector<Tensor, 3> In;
  /// The type that the file gives its output.
  Scalar Result;

  /// One of its options. The default of each that Passport reads is zero.
  template <typename OptionsT, typename T>
  T get(T (OptionsT::*Field)() const) const {
    const OptionsT *Options = Entry.options_as<OptionsT>();
    return Options ? (Options->*Field)() : T();
  }
};

struct Operator {
  schema::Code Code;
  unsigned LeastInputs, MostInputs;
  /// Adds its steps, and returns its output.
  Tensor (*Add)(Builder &, const Node &);
  /// For the code CUSTOM.
  llvm::StringLiteral CustomName = "";
};

llvm::ArrayRef<Operator> getElementOperators();
llvm::ArrayRef<Operator> getShapeOperators();
llvm::ArrayRef<Operator> getRowOperators();
llvm::ArrayRef<Operator> getRandomOperators();

/// What an operator with this fused activation clamps its results to. Even with
/// none, TFLite's reference kernels let no infinity out.
std::pair<float, float> getFusedBounds(Builder &B, schema::Activation Kind);

} // namespace passport::tflite

#endif // PASSPORT_MODEL_TFLITE_OPERATORS_H
