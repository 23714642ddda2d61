// All that ports change, by file and in memory. Each step reads a file as the
// steps before it left it, by whichever name. So one set can take any number of
// ports, and a copy of it is a way back.
//
// As with a stream, a failure is kept and the work goes on. A set that has
// failed gives no files, so nothing that was made after the failure gets out.

#ifndef PASSPORT_PORTER_WRITE_CHANGESET_H
#define PASSPORT_PORTER_WRITE_CHANGESET_H

#include "Porter/Read/Frontend.h"
#include "Porter/Write/Draft.h"

namespace passport::porter {

struct TextFile {
  /// As resolvePath gives it, so that a file has one name.
  std::string Path;
  /// The porter works on LF, and the file keeps its own line ends.
  std::string Text;
  /// What is on disk; nothing for a new file.
  std::optional<std::string> Original;
  bool IsCRLF = false;

  std::string getBytes() const;
};

class ChangeSet {
  std::map<std::string, TextFile> Files;
  std::string Failure;

public:
  /// Reads the disk only the first time.
  TextFile &open(const llvm::Twine &Path);
  /// On the disk, or here.
  bool exists(const llvm::Twine &Path) const;
  void create(const llvm::Twine &Path, std::string Text, bool IsCRLF);

  /// Makes the edits, and formats the lines that they touch as the nearest
  /// .clang-format says.
  void edit(const llvm::Twine &Path, const Draft &Edits);
  /// Adds `#include "Header"` in its sorted place, unless it is there.
  void include(const llvm::Twine &Path, StringRef Header);

  /// Keeps \p E, if it is the first failure.
  void check(llvm::Error E);
  llvm::Error getError() const;

  llvm::Expected<std::vector<TextFile>> getChangedFiles() const;
  auto getFiles() const { return llvm::make_second_range(Files); }
  /// For the compiler to see the changes.
  Overlay getTexts() const;

  /// Where a port cannot be exactly the legacy pass, or leaves work.
  std::vector<std::string> Notes;
};

} // namespace passport::porter

#endif // PASSPORT_PORTER_WRITE_CHANGESET_H
