#ifndef PASSPORT_TRAIN_FUNCTIONEXTRACTOR_H
#define PASSPORT_TRAIN_FUNCTIONEXTRACTOR_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace passport {

/// A module to write, and the functions that it is to define.
struct Extract {
  std::string Path;
  std::vector<std::string> Functions;
};

/// Cuts functions out of the bitcode file \p Source, so that they compile as
/// they did there. It is not opened if nothing is wanted.
llvm::Error extractFunctions(llvm::StringRef Source,
                             llvm::ArrayRef<Extract> Wanted);

} // namespace passport

#endif // PASSPORT_TRAIN_FUNCTIONEXTRACTOR_H
