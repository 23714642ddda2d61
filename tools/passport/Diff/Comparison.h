// Compiles one case on each side, and says whether the code is the same.

#ifndef PASSPORT_DIFF_COMPARISON_H
#define PASSPORT_DIFF_COMPARISON_H

#include "Diff/Side.h"
#include "Diff/Survey.h"

namespace passport::tool {

struct Comparison {
  /// Each is compared with the first: the reference, if there is one.
  std::vector<Side> Sides;
  /// The passes whose changes are counted, or nothing.
  std::string Watched;
  /// Whether to show the code that differs.
  bool WithTexts = true;

  /// Equal code costs one compilation for each side: only a difference is worth
  /// tracing. The verdict's field "pass" names where they part.
  Verdict judge(const Case &C) const;
};

/// The old plugin under the legacy manager, or with "stock", LLVM alone. It has
/// those of \p Compiler's flags that it knows, and then \p Extra. The rest are
/// put in \p Unknown.
llvm::Expected<Side> makeReference(const CompileJob &Llc,
                                   llvm::StringRef Plugin,
                                   llvm::ArrayRef<std::string> Extra,
                                   std::vector<std::string> &Unknown);

/// Has llvm-reduce shrink the input of \p C for as long as \p Test, a command
/// that is given the candidate last, exits with 0. \p Clang makes IR of a
/// source file. Returns the new file's name, in the current folder.
llvm::Expected<std::string> reduce(llvm::StringRef Tools, const Case &C,
                                   llvm::ArrayRef<std::string> Test,
                                   const Side *Clang);

} // namespace passport::tool

#endif // PASSPORT_DIFF_COMPARISON_H
