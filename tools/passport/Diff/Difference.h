// Explains why two sides gave different code for a case.

#ifndef PASSPORT_DIFF_DIFFERENCE_H
#define PASSPORT_DIFF_DIFFERENCE_H

#include "Diff/Side.h"

namespace passport::tool {

struct Difference {
  /// The pass at which they part, and the right's name for it if that is
  /// another. Empty if none can be named.
  std::string Pass, RightPass;
  /// The functions that differ. The pass was found in the first.
  std::vector<std::string> Functions;
  /// That function on each side, or else the outputs.
  std::string LeftText, RightText;
};

/// For sides that have Passport, from its traces. Without \p WithTexts it
/// compiles half as often.
llvm::Expected<Difference> explainByTraces(const Side &Left, const Side &Right,
                                           const Case &C, bool WithTexts);

/// For any compilers, from their assembly and -print-after-all. Nothing if the
/// two differ only in comments, labels' numbers or the compiler's name.
std::optional<Difference>
explainByAssembly(const Side &Left, llvm::StringRef LeftCode, const Side &Right,
                  llvm::StringRef RightCode, const Case &C);

} // namespace passport::tool

#endif // PASSPORT_DIFF_DIFFERENCE_H
