// Changes as patches.

#ifndef PASSPORT_PORTER_TREE_EXPORT_H
#define PASSPORT_PORTER_TREE_EXPORT_H

#include "Porter/Write/ChangeSet.h"

namespace passport::porter {

/// One commit of a series.
struct Step {
  std::string Message;
  /// All that has changed so far.
  std::vector<TextFile> Files;
};

/// The nearest folder from \p Start upwards that holds all of \p Files.
std::string findBase(StringRef Start, ArrayRef<TextFile> Files);

llvm::Expected<std::string> makePatch(ArrayRef<TextFile> Files, StringRef Base);

/// Fails unless \p Folder is empty or new.
llvm::Error checkSeriesFolder(StringRef Folder);

/// Writes a mail for each step, for `git am` in the repository of \p Root.
llvm::Error writeSeries(ArrayRef<Step> Steps, StringRef Root, StringRef Folder);

} // namespace passport::porter

#endif // PASSPORT_PORTER_TREE_EXPORT_H
