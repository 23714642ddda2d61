// `passport train`, for a manifest of programs that run.

#ifndef PASSPORT_TRAIN_COUNTEDTRAINING_H
#define PASSPORT_TRAIN_COUNTEDTRAINING_H

#include "Toolchain/CompileJob.h"

namespace passport::tool {

struct CountedRequest {
  /// The model that it starts from, and the files that it writes.
  std::string Manifest, Base, Result, History, Checkpoint;
  /// Workloads. With none, one in four is taken.
  std::vector<std::string> Validation;
  unsigned Jobs = 0;
};

llvm::Error trainByCounts(const CountedRequest &Request, const CompileJob &Llc);

} // namespace passport::tool

#endif // PASSPORT_TRAIN_COUNTEDTRAINING_H
