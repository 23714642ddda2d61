// What is left to port in a folder, and in which order.

#ifndef PASSPORT_PORTER_FOLDERSURVEY_H
#define PASSPORT_PORTER_FOLDERSURVEY_H

#include "Porter/FilePort.h"

namespace passport::porter {

struct FolderSurvey {
  static Expected<FolderSurvey> make(StringRef Folder, const FlagSource &Flags,
                                     Style As, unsigned Jobs);

  void print(llvm::raw_ostream &OS) const;
  void printJSON(llvm::raw_ostream &OS) const;

  /// Each comes after the analyses that it waits for.
  std::vector<PassOutcome> Passes;
  /// Files that could not be read, with the reason.
  std::vector<std::pair<std::string, std::string>> Unread;
};

} // namespace passport::porter

#endif // PASSPORT_PORTER_FOLDERSURVEY_H
