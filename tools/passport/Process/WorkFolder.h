#ifndef PASSPORT_PROCESS_WORKFOLDER_H
#define PASSPORT_PROCESS_WORKFOLDER_H

#include "llvm/Support/Error.h"

namespace passport {

/// Holds the files of one experiment or build.
class WorkFolder {
public:
  /// With no \p Keep, it is temporary. A kept folder must start empty, or old
  /// work in it would make tuning look cheap.
  static llvm::Expected<std::unique_ptr<WorkFolder>> open(llvm::StringRef Keep);
  WorkFolder(const WorkFolder &) = delete;
  WorkFolder &operator=(const WorkFolder &) = delete;
  ~WorkFolder();

  /// Both are absolute.
  const std::string &getRoot() const { return Root; }
  std::string getPath(const llvm::Twine &Name) const {
    return (Root + "/" + Name).str();
  }

private:
  WorkFolder(std::string Root, bool Temporary)
      : Root(std::move(Root)), Temporary(Temporary) {}

  std::string Root;
  bool Temporary;
};

} // namespace passport

#endif // PASSPORT_PROCESS_WORKFOLDER_H
