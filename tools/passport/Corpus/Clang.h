// Runs clang's frontend, and edits its command lines. Only its driver knows
// which -cc1 flags a target needs, so it is asked for them.

#ifndef PASSPORT_CORPUS_CLANG_H
#define PASSPORT_CORPUS_CLANG_H

#include "Toolchain/CompileJob.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace passport {

struct Clang {
  Toolchain Tools;
  /// Where it runs; empty for the current folder.
  std::string Folder = "";

  /// Its standard output. A failure is its first error, on one line.
  llvm::Expected<std::string> run(llvm::ArrayRef<std::string> Arguments) const;

  /// The -cc1 arguments with which the driver would compile \p Source, less the
  /// flags that write files. The last three are "-x LANGUAGE FILE".
  llvm::Expected<std::vector<std::string>>
  expand(std::vector<std::string> Arguments, llvm::StringRef Source) const;
};

inline bool isFrontendCommand(llvm::ArrayRef<std::string> Arguments) {
  return !Arguments.empty() && Arguments.front() == "-cc1";
}

/// \p Arguments less \p Flags and their values. A flag that ends in "=" has its
/// value joined to it.
std::vector<std::string> dropFlags(llvm::ArrayRef<std::string> Arguments,
                                   llvm::ArrayRef<llvm::StringRef> Flags);

/// \p Arguments less the -cc1 flags that name a file to write.
std::vector<std::string> dropOutputs(llvm::ArrayRef<std::string> Arguments);

/// \p Arguments less the options that advise the allocator or are Passport's. A
/// build that uses a model or a tuning file can then be trained on or tuned.
std::vector<std::string> dropAdvice(llvm::ArrayRef<std::string> Arguments);

/// From a -cc1 command that compiled a source in \p Folder, the one that only
/// generates the code of its optimised bitcode, anywhere. \p Command names no
/// input.
std::vector<std::string> keepCodeGeneration(llvm::ArrayRef<std::string> Command,
                                            llvm::StringRef Folder);

} // namespace passport

#endif // PASSPORT_CORPUS_CLANG_H
