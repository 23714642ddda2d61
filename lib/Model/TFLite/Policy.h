// What ml-compiler-opt saves: a folder with a graph, and a list that names the
// graph's decision and any extra outputs for the training log. The graph's
// inputs are a log's tensors, with "action_" before their names.

#ifndef PASSPORT_MODEL_TFLITE_POLICY_H
#define PASSPORT_MODEL_TFLITE_POLICY_H

#include "Model/Inputs.h"
#include "Model/TFLite/Graph.h"

namespace passport::tflite {

struct Policy {
  /// \p Format says what it must decide, and from what.
  static llvm::Expected<Policy> load(llvm::StringRef Folder,
                                     const TensorFormat &Format);
  static llvm::Expected<Policy> parse(llvm::StringRef GraphFile,
                                      llvm::StringRef SpecFile,
                                      const TensorFormat &Format);

  Graph Net;
  /// Each input of the format that the graph takes, by its position.
  std::vector<std::pair<size_t, Tensor>> Inputs;
  Tensor Decision;
  std::vector<Tensor> Extras;
  /// The extra outputs as a log names them.
  std::vector<llvm::TensorSpec> ExtraSpecs;
  uint64_t Hash = 0;
};

/// Runs a policy, for one thread.
class Evaluator {
public:
  Evaluator(const Policy &P, uint64_t Seed);

  /// An operator with no seed of its own draws numbers that depend only on the
  /// policy, the evaluator's seed and this name.
  void beginFunction(llvm::StringRef Name);

  /// \p GetInput gives the elements of the format's input at that position.
  llvm::Error run(llvm::function_ref<const void *(size_t)> GetInput);

  template <typename T> T getDecision() { return State.get<T>(P.Decision)[0]; }
  /// The extra outputs, one after another, as a log holds them.
  std::string getExtras();

private:
  const Policy &P;
  uint64_t Seed;
  Memory State;
};

} // namespace passport::tflite

#endif // PASSPORT_MODEL_TFLITE_POLICY_H
