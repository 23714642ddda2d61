// A manifest lists programs to build and run. docs/bench.md has its format.

#ifndef PASSPORT_RUN_MANIFEST_H
#define PASSPORT_RUN_MANIFEST_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <optional>
#include <vector>

namespace passport {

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

/// Whether it is named as one, and is no folder.
bool isManifest(llvm::StringRef Path);

/// The workloads of all \p Paths, or those of them that \p Only names.
llvm::Expected<std::vector<Workload>>
readManifests(llvm::ArrayRef<std::string> Paths,
              llvm::ArrayRef<std::string> Only);

/// Fails unless \p Name is fit for a file's name and a table's cell.
llvm::Error checkPlainName(llvm::StringRef Name);

} // namespace passport

#endif // PASSPORT_RUN_MANIFEST_H
