// A developer's build folder of LLVM. It is only read: what is compiled or
// linked with its commands goes elsewhere.

#ifndef PASSPORT_PROVE_LLVMBUILD_H
#define PASSPORT_PROVE_LLVMBUILD_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace passport::porter {

class LLVMBuild {
public:
  /// \p Build is what -p names. Nothing if it is some other project's.
  static llvm::Expected<std::optional<LLVMBuild>> open(llvm::StringRef Build);

  std::string getTools() const { return Folder + "/bin"; }
  /// The folders of the tree's llc tests: those of \p Target, or with none,
  /// those of each target that is built.
  llvm::Expected<std::vector<std::string>>
  findTests(llvm::StringRef Root, llvm::StringRef Target) const;

  /// Whether llc takes this object of the build's from a static library.
  bool holds(llvm::StringRef Object) const;
  /// Whether llc's command has this object itself.
  bool names(llvm::StringRef Object) const;
  /// Links llc as \p Output. \p First come before its libraries, and so take
  /// the place of the members whose symbols they define. The command's own
  /// objects are left out if they are \p Replaced.
  llvm::Error link(llvm::ArrayRef<std::string> First, llvm::StringRef Output,
                   llvm::ArrayRef<std::string> Replaced = {}) const;

private:
  llvm::Error readLink();

  std::string Folder;
  /// llc's command, with no output, and where it runs.
  std::vector<std::string> Link;
  std::string LinkFolder;
};

} // namespace passport::porter

#endif // PASSPORT_PROVE_LLVMBUILD_H
