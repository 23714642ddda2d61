// A model has a small network for eviction, for priority, or for each, and is
// of one of two kinds. docs/formats.md describes the file.
//
// A residual model corrects LLVM's heuristic instead of replacing it. A network
// turns the features of one live range into a factor for its spill weight or
// priority, so all-zero weights give LLVM's own decisions, and no weights give
// wrong code.
//
// An MLGO model takes the heuristic's place. It reads the tensors that LLVM's
// ML advisors fill, which are those of a training log.

#ifndef PASSPORT_MODEL_H
#define PASSPORT_MODEL_H

#include "passport/detail/Export.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBufferRef.h"
#include <optional>
#include <string>
#include <vector>

namespace llvm {
class Triple;
} // namespace llvm

namespace passport {

/// What a network may know of a live range. A file names those that it takes.
enum class Feature : unsigned {
  LogWeight,
  LogSize,
  LogSegments,
  LogOperands,
  LogClassSize,
  IsLocal,
  IsSplit,
  HasHint,
  CrossesCall,
  IsCandidate,
};

/// Dense layers with ReLU between them, and one output.
struct PASSPORT_API Perceptron {
  struct Layer {
    /// A row of inputs for each element of Bias.
    std::vector<float> Weights;
    std::vector<float> Bias;
  };

  std::vector<Layer> Layers;

  /// The output is the same on every CPU. Finite weights can still overflow, so
  /// it may be infinite or NaN.
  float evaluate(llvm::ArrayRef<float> Values) const;
};

/// A network of the residual kind.
struct PASSPORT_API Network : Perceptron {
  std::vector<Feature> Inputs;

  /// The factor for these values of Inputs. It is 1 for an output of 0, lies
  /// within [1/16, 16], and is the same on every CPU.
  float getFactor(llvm::ArrayRef<float> Values) const;
};

/// A network of the MLGO kind. It gives a column's score, or a priority.
struct MLGONetwork : Perceptron {
  /// Positions among the tensors of a training log.
  std::vector<unsigned> Inputs;
};

struct PASSPORT_API Model {
  /// Architectures as LLVM's triples spell them, or "any".
  std::vector<std::string> Targets;
  /// Only the networks of the model's kind can be present.
  std::optional<Network> Eviction, Priority;
  std::optional<MLGONetwork> MLGOEviction, MLGOPriority;

  bool supports(const llvm::Triple &Target) const;

  static llvm::Expected<Model> load(llvm::StringRef Path);
  static llvm::Expected<Model> parse(llvm::StringRef Bytes);

  /// The file that is built into the library.
  static llvm::StringRef getEmbeddedFile();
};

} // namespace passport

#endif // PASSPORT_MODEL_H
