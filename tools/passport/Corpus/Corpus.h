// A corpus is a folder of modules to train on, laid out as MLGO's are:
//
//   corpus_description.json   {"has_thinlto": false, "modules": ["NAME", ...]}
//   NAME.bc                   the bitcode
//   NAME.cmd                  clang's -cc1 arguments, separated by NULs
//   NAME.thinlto.bc           its ThinLTO index, if has_thinlto
//
// A "global_command_override" in the description replaces every NAME.cmd.

#ifndef PASSPORT_CORPUS_CORPUS_H
#define PASSPORT_CORPUS_CORPUS_H

#include "llvm/Support/JSON.h"

namespace passport {

struct CorpusModule {
  /// The project is the name's first folder, or the name if it has none.
  std::string Name, Project;
  /// Absolute paths. The index's is empty in a corpus without ThinLTO.
  std::string Bitcode, ThinLTOIndex;
  /// Starts with -cc1, unless it is an override for clang's driver.
  std::vector<std::string> Command;

  /// The arguments with which clang compiles this module as MLGO would, writing
  /// \p Object and nothing else. More flags may follow them.
  std::vector<std::string> getClangArguments(llvm::StringRef Object) const;
};

struct Corpus {
  /// Sorted by name, and never empty.
  std::vector<CorpusModule> Modules;

  /// Checks that every file is there, but opens no bitcode.
  static llvm::Expected<Corpus> read(llvm::StringRef Folder);
};

struct CorpusDescription {
  std::vector<std::string> Names;
  bool HasThinLTO = false;
  std::optional<std::vector<std::string>> Override;
  /// All that the file holds, so that rewriting it loses nothing.
  llvm::json::Object Fields;

  static std::string getPath(llvm::StringRef Folder);
  static llvm::Expected<CorpusDescription> read(llvm::StringRef Folder);
};

/// Fails unless \p Name fits in a description and stays inside the corpus.
llvm::Error checkModuleName(llvm::StringRef Name);

} // namespace passport

#endif // PASSPORT_CORPUS_CORPUS_H
