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

#include "Toolchain/CompileJob.h"
#include "llvm/Support/JSON.h"
#include <set>

namespace passport {

struct CorpusModule {
  /// The project is the first part of the name that not all modules share, or
  /// the folder that `--project` named.
  std::string Name, Project;
  /// Absolute paths. The index's is empty in a corpus without ThinLTO.
  std::string Bitcode, ThinLTOIndex;
  /// Starts with -cc1, unless it is an override for clang's driver.
  std::vector<std::string> Command;
  bool IsInNamedProject = false;

  /// Has clang compile this module as MLGO would, with the options of \p Llc.
  CompileJob getJob(const CompileJob &Llc) const;
};

struct Corpus {
  /// Sorted by name, and never empty.
  std::vector<CorpusModule> Modules;
  /// The profiles that commands name and that are nowhere to be found. The
  /// commands go without them.
  std::set<std::string> LostProfiles;

  /// Checks that every file is there, but opens no bitcode.
  static llvm::Expected<Corpus> read(llvm::StringRef Folder);
  /// The same, with a warning for each lost profile.
  static llvm::Expected<Corpus> open(llvm::StringRef Folder);
};

struct CorpusDescription {
  std::vector<std::string> Names;
  /// The folders that `--project` has named.
  std::vector<std::string> Projects;
  bool HasThinLTO = false;
  std::optional<std::vector<std::string>> Override;
  /// All that the file holds, so that rewriting it loses nothing.
  llvm::json::Object Fields;

  static std::string getPath(llvm::StringRef Folder);
  static bool isIn(llvm::StringRef Folder);
  static llvm::Expected<CorpusDescription> read(llvm::StringRef Folder);
};

/// Fails unless \p Name fits in a description and stays inside the corpus.
llvm::Error checkModuleName(llvm::StringRef Name);

} // namespace passport

#endif // PASSPORT_CORPUS_CORPUS_H
