// A program's time depends on where its code happens to lie. So each link of a
// build is made again in random layouts, by the script that stands in for lld,
// and any of those can then take the place of the build's own output.

#ifndef PASSPORT_RUN_LAYOUTS_H
#define PASSPORT_RUN_LAYOUTS_H

#include "llvm/Support/Error.h"
#include <vector>

namespace passport::tool {

class Layouts {
public:
  /// Call it as soon as the build ends, with AdvisedBuild::getLayouts. A build
  /// by another command must have made the files of \p Usual, by any linker.
  static llvm::Expected<Layouts> collect(llvm::StringRef Folder,
                                         const Layouts *Usual = nullptr);

  /// What a user should know before believing the figures.
  llvm::ArrayRef<std::string> getDoubts() const { return Doubts; }

  /// Puts the links of this seed in place; 0 stands for lld's own layout. From
  /// then on a signal removes them, so that the next build links again.
  llvm::Error install(unsigned Seed) const;
  /// Puts a file that cannot run in the place of each.
  llvm::Error spoil() const;
  /// Removes them, so that none is taken for the next build's.
  llvm::Error remove() const;
  /// Puts back what the build left.
  llvm::Error restore() const;

private:
  struct Link {
    std::string Output, Folder;
    /// If not, what the build left stands for every layout.
    bool IsShuffled = true;
  };
  llvm::Error adopt(const Layouts &Usual, llvm::StringRef Folder);

  std::vector<Link> Links;
  std::vector<std::string> Doubts;
};

} // namespace passport::tool

#endif // PASSPORT_RUN_LAYOUTS_H
