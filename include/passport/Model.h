// A residual model corrects LLVM's heuristic instead of replacing it. It has a
// small network for eviction, for priority, or for each. A network turns the
// features of one live range into a factor for its spill weight or priority, so
// all-zero weights give LLVM's own decisions, and no weights give wrong code.
// docs/formats.md describes the file.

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
struct PASSPORT_API Network {
  struct Layer {
    /// A row of inputs for each element of Bias.
    std::vector<float> Weights;
    std::vector<float> Bias;
  };

  std::vector<Feature> Inputs;
  std::vector<Layer> Layers;

  /// The factor for these values of Inputs. It is 1 for an output of 0, lies
  /// within [1/16, 16], and is the same on every CPU.
  float getFactor(llvm::ArrayRef<float> Values) const;
};

struct PASSPORT_API Model {
  /// Architectures as LLVM's triples spell them, or "any".
  std::vector<std::string> Targets;
  std::optional<Network> Eviction, Priority;

  bool supports(const llvm::Triple &Target) const;

  static llvm::Expected<Model> load(llvm::StringRef Path);
  static llvm::Expected<Model> parse(llvm::StringRef Bytes);

  /// The file that is built into the library.
  static llvm::StringRef getEmbeddedFile();
};

} // namespace passport

#endif // PASSPORT_MODEL_H
