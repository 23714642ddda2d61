#ifndef PASSPORT_BENCH_WORKFOLDER_H
#define PASSPORT_BENCH_WORKFOLDER_H

#include "llvm/Support/Error.h"

namespace passport::bench {

/// Holds the bitcode, objects and programs of one experiment.
class WorkFolder {
public:
  /// With no \p Keep, it is temporary. A kept folder must start empty, or old
  /// work in it would make tuning look cheap.
  static llvm::Expected<std::unique_ptr<WorkFolder>> open(llvm::StringRef Keep);
  WorkFolder(const WorkFolder &) = delete;
  WorkFolder &operator=(const WorkFolder &) = delete;
  ~WorkFolder();

  /// The absolute path for a new file. Any thread may call it.
  std::string getPath(const llvm::Twine &Name) const;

private:
  WorkFolder(std::string Root, bool Temporary)
      : Root(std::move(Root)), Temporary(Temporary) {}

  std::string Root;
  bool Temporary;
};

} // namespace passport::bench

#endif // PASSPORT_BENCH_WORKFOLDER_H
