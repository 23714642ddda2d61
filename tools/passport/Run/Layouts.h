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
  /// Call it as soon as the build ends, with AdvisedBuild::getLayouts.
  static llvm::Expected<Layouts> collect(llvm::StringRef Folder);

  /// What a user should know before believing the figures.
  llvm::ArrayRef<std::string> getDoubts() const { return Doubts; }

  /// Puts the links of this seed in place; 0 stands for lld's own layout. From
  /// then on a signal removes them, so that the next build links again.
  llvm::Error install(unsigned Seed) const;
  /// Puts a file that cannot run in the place of each.
  llvm::Error spoil() const;
  /// Puts back what the build left.
  llvm::Error restore() const;

private:
  struct Link {
    std::string Output, Folder;
  };
  std::vector<Link> Links;
  std::vector<std::string> Doubts;
};

} // namespace passport::tool

#endif // PASSPORT_RUN_LAYOUTS_H
