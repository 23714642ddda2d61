// Takes llc's flags from a lit test. Nothing of the test is run: a line that
// needs another command's output, or a temporary file, is skipped with its
// reason.

#ifndef PASSPORT_DIFF_RUNLINES_H
#define PASSPORT_DIFF_RUNLINES_H

#include "Diff/Side.h"
#include "llvm/ADT/StringRef.h"

namespace passport::tool {

/// A case for each RUN: line of \p Text, which is the file \p Path; or one
/// skipped case if it has none.
std::vector<Case> readRunLines(llvm::StringRef Path, llvm::StringRef Text);

/// The name of a flag by which llc runs less than its whole pipeline; or
/// nothing.
llvm::StringRef findPartial(llvm::ArrayRef<std::string> Flags);

} // namespace passport::tool

#endif // PASSPORT_DIFF_RUNLINES_H
