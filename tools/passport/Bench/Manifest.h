// A manifest lists programs to build and run. docs/bench.md has its format.

#ifndef PASSPORT_BENCH_MANIFEST_H
#define PASSPORT_BENCH_MANIFEST_H

#include "llvm/Support/Error.h"
#include <optional>
#include <vector>

namespace passport::bench {

struct Workload {
  /// Fit for a file's name.
  std::string Name;
  /// The manifest's folder, in which it is compiled, linked and run.
  std::string Folder;
  std::vector<std::string> Sources, CompileFlags, LinkFlags, Arguments;
  std::optional<std::vector<std::string>> ProfileArguments;
};

/// Checks that every source is there. The result is never empty.
llvm::Expected<std::vector<Workload>> readManifest(llvm::StringRef Path);

/// Fails unless \p Name is fit for a file's name and a table's cell.
llvm::Error checkPlainName(llvm::StringRef Name);

} // namespace passport::bench

#endif // PASSPORT_BENCH_MANIFEST_H
