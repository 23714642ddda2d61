// The inputs that a model file may name. lib/CodeGen/RegAlloc measures them,
// and docs/formats.md defines each.

#ifndef PASSPORT_MODEL_INPUTS_H
#define PASSPORT_MODEL_INPUTS_H

#include "llvm/Analysis/TensorSpec.h"
#include <string>
#include <vector>

namespace passport {

enum class RangeFeature : unsigned {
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
  IsConstant,
  IsCheap,
  IsLoad,
  IsSpilled,
  WriteShare,
  CopyShare,
};

/// In the order of the enumeration.
std::vector<std::string> getRangeFeatureNames();

std::vector<std::string> getFunctionFeatureNames();
/// Its position among those.
unsigned findFunctionFeature(llvm::StringRef Name);
/// How many of them, from the first, training by the score learns from.
constexpr size_t LearnedFunctionFeatures = 28;

/// There is a column for each of 32 registers, and a last for "evict nothing".
constexpr int64_t EvictNothing = 32;

/// The tensors that LLVM's ML advisors fill, and the one that they read back.
struct TensorFormat {
  std::vector<llvm::TensorSpec> Inputs;
  llvm::TensorSpec Decision;
  /// What a policy gives besides, for the log.
  std::vector<llvm::TensorSpec> Extras = {};
  /// Whether the log has a residual model's features after those.
  bool HasResidual = false;

  static TensorFormat forEviction();
  static TensorFormat forPriority();

  bool isEviction() const { return Decision.isElementType<int64_t>(); }
  std::vector<std::string> getNames() const;
};

} // namespace passport

#endif // PASSPORT_MODEL_INPUTS_H
