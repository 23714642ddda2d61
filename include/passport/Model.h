// A model has small networks for eviction and for priority, and is of one of
// two kinds. docs/formats.md describes the file.
//
// A residual model corrects LLVM's heuristic instead of replacing it. A network
// turns the features of one live range into a factor for its spill weight or
// priority, so all-zero weights give LLVM's own decisions, and no weights give
// wrong code. It may hold several policies: each is one output of those
// networks, and a cost of first using a callee-saved register. A third network
// chooses one for each function.
//
// An MLGO model takes the heuristic's place. It reads the tensors that LLVM's
// ML advisors fill, which are those of a training log.

#ifndef PASSPORT_MODEL_H
#define PASSPORT_MODEL_H

#include "passport/detail/Export.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <optional>
#include <string>
#include <vector>

namespace llvm {
class Triple;
} // namespace llvm

namespace passport {

/// Dense layers with ReLU between them.
struct PASSPORT_API Network {
  struct Layer {
    /// A row of inputs for each element of Bias.
    std::vector<float> Weights;
    std::vector<float> Bias;
  };

  std::vector<Layer> Layers;
  /// Positions among the features that docs/formats.md lists for this network.
  std::vector<unsigned> Inputs;

  /// One output, for these values of Inputs. It is the same on every CPU.
  /// Finite weights can still overflow, so it may be infinite or NaN.
  float evaluate(llvm::ArrayRef<float> Values, unsigned Output = 0) const;

  /// About 2 to the power of that output: 1 for 0, and within [1/16, 16].
  float getFactor(llvm::ArrayRef<float> Values, unsigned Output = 0) const;

  /// The greatest output, and the first on a tie.
  unsigned findGreatest(llvm::ArrayRef<float> Values) const;

  /// Whether the weights make that output 0, whatever the inputs.
  bool isZero(unsigned Output) const;

  size_t countWeights() const;
};

struct PASSPORT_API Model {
  enum class Kind { Residual, MLGO };

  Kind Is = Kind::Residual;
  /// Architectures as LLVM's triples spell them, or "any".
  std::vector<std::string> Targets;
  /// Each has an output for each policy. Without Choice, the first applies.
  std::optional<Network> Eviction, Priority, Choice;
  /// For each policy, in executions of the function's entry block. 0 leaves
  /// LLVM's own cost. An MLGO model has one policy.
  std::vector<float> CalleeSavedCosts = {0};

  unsigned countPolicies() const { return CalleeSavedCosts.size(); }
  /// Whether this policy is LLVM's heuristic.
  bool isNeutral(unsigned Policy) const;
  bool supports(const llvm::Triple &Target) const;

  static llvm::Expected<Model> load(llvm::StringRef Path);
  static llvm::Expected<Model> parse(llvm::StringRef Bytes);

  /// The file that is built into the library.
  static llvm::StringRef getEmbeddedFile();
};

} // namespace passport

#endif // PASSPORT_MODEL_H
