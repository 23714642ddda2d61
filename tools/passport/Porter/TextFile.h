// A file that a port changes. The porter works on LF, and the file keeps its
// own line ends.

#ifndef PASSPORT_PORTER_TEXTFILE_H
#define PASSPORT_PORTER_TEXTFILE_H

#include "Porter/Edits.h"
#include "llvm/Support/Error.h"

namespace passport::porter {

struct TextFile {
  /// As resolvePath gives it, so that a file has one name.
  std::string Path;
  std::string Text;
  /// What is on disk; nothing for a new file.
  std::optional<std::string> Original;
  bool IsCRLF = false;

  static llvm::Expected<TextFile> read(llvm::StringRef Path);

  std::string getBytes() const;
  bool isChanged() const { return getBytes() != Original; }

  /// Makes the edits, and formats the lines that they touch as the nearest
  /// .clang-format says.
  llvm::Error applyAndFormat(const Edits &E);
  /// Adds `#include "Header"` in its sorted place, unless it is there.
  llvm::Error include(llvm::StringRef Header);
};

/// Both must be absolute.
bool isUnder(llvm::StringRef Path, llvm::StringRef Folder);

/// What `git apply` takes in the folder \p Base.
llvm::Expected<std::string> makePatch(llvm::ArrayRef<TextFile> Files,
                                      llvm::StringRef Base);

} // namespace passport::porter

#endif // PASSPORT_PORTER_TEXTFILE_H
