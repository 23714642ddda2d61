#ifndef PASSPORT_DIFF_REDUCE_H
#define PASSPORT_DIFF_REDUCE_H

#include "Diff/Side.h"

namespace passport::tool {

/// Has llvm-reduce shrink the input of \p C for as long as \p Test, a command
/// that is given the candidate last, exits with 0. \p Clang makes IR of a
/// source file. Returns the new file's name, in the current folder.
llvm::Expected<std::string> reduce(llvm::StringRef Tools, const Case &C,
                                   llvm::ArrayRef<std::string> Test,
                                   const Side *Clang);

} // namespace passport::tool

#endif // PASSPORT_DIFF_REDUCE_H
