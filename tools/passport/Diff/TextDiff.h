#ifndef PASSPORT_DIFF_TEXTDIFF_H
#define PASSPORT_DIFF_TEXTDIFF_H

#include "llvm/Support/Error.h"

namespace passport::tool {

/// A unified diff, with \p Context lines round each change.
llvm::Expected<std::string> diffWhole(llvm::StringRef LeftLabel,
                                      llvm::StringRef Left,
                                      llvm::StringRef RightLabel,
                                      llvm::StringRef Right, unsigned Context);

/// A unified diff, cut short if it is long.
llvm::Expected<std::string> diffTexts(llvm::StringRef LeftLabel,
                                      llvm::StringRef Left,
                                      llvm::StringRef RightLabel,
                                      llvm::StringRef Right);

} // namespace passport::tool

#endif // PASSPORT_DIFF_TEXTDIFF_H
