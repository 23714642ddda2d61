// Finds where the two pass managers part, and shrinks an input that shows it.

#ifndef PASSPORT_DIFF_DIVERGENCE_H
#define PASSPORT_DIFF_DIVERGENCE_H

#include "Process/Llc.h"

namespace passport::tool {

struct Divergence {
  /// Both are empty if only the emitted files differ.
  std::string Pass, Function;
  /// How -passport-trace-show names this point.
  std::string Point;
};

/// Compiles twice, with a fingerprint taken after each pass.
llvm::Expected<Divergence> findDivergence(const Llc &Compiler,
                                          llvm::StringRef Input);

/// A unified diff of at most \p MaxLines lines.
llvm::Expected<std::string> diffTexts(llvm::StringRef Legacy,
                                      llvm::StringRef New, size_t MaxLines);

/// Compiles twice, and returns the function at that point: legacy, then new.
llvm::Expected<std::pair<std::string, std::string>>
showDivergence(const Llc &Compiler, llvm::StringRef Input,
               const Divergence &Where);

/// Has llvm-reduce shrink \p Input while it still parts at \p Pass.
llvm::Error reduce(const Llc &Compiler, llvm::StringRef Input,
                   llvm::StringRef Pass, llvm::StringRef Reduced);

} // namespace passport::tool

#endif // PASSPORT_DIFF_DIVERGENCE_H
