// Finds the first pass after which two compilations differ, and stay different.

#ifndef PASSPORT_DIFF_DIVERGENCE_H
#define PASSPORT_DIFF_DIVERGENCE_H

#include "llvm/ADT/ArrayRef.h"
#include <optional>
#include <string>
#include <vector>

namespace passport::tool {

/// One function's code after each pass that ran on it.
struct History {
  std::vector<std::string> Passes;
  /// Equal for equal code.
  std::vector<int64_t> Prints;
};

struct Divergence {
  /// The pass. If the two pipelines have different ones there, the right's too.
  std::string Pass, RightPass;
  /// Where each history shows the code after it.
  size_t LeftAt = 0, RightAt = 0;
  /// False if later passes make the code equal again.
  bool Lasts = true;
};

/// The histories may list different passes. Nothing if they go through the same
/// code.
std::optional<Divergence> findDivergence(const History &Left,
                                         const History &Right);

} // namespace passport::tool

#endif // PASSPORT_DIFF_DIVERGENCE_H
