// Finds the modules that users name: by file, by folder or by corpus.

#ifndef PASSPORT_CORPUS_MODULES_H
#define PASSPORT_CORPUS_MODULES_H

#include "Toolchain/CompileJob.h"

namespace passport {

struct ModuleJob {
  /// Its group is its project, or else the path that led to it.
  std::string Name, Group;
  /// Clang's for a corpus, and else llc's.
  CompileJob Job;

  /// Whether -passport-save wrote it, with the host's flags.
  bool isSaved() const { return !Job.IsClang && !Job.Flags.empty(); }
};

/// Those that are yet to be compiled, in an order that depends only on
/// \p Paths. Each job has the options of \p Llc.
llvm::Expected<std::vector<ModuleJob>>
findModules(llvm::ArrayRef<std::string> Paths, const CompileJob &Llc);

} // namespace passport

#endif // PASSPORT_CORPUS_MODULES_H
