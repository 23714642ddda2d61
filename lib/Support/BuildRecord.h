// What compilers tell `passport build`. It names a folder in their environment,
// and each appends a line of JSON to one file there.

#ifndef PASSPORT_SUPPORT_BUILDRECORD_H
#define PASSPORT_SUPPORT_BUILDRECORD_H

#include "llvm/Support/JSON.h"

namespace passport {

constexpr const char *BuildVariable = "PASSPORT_BUILD";
/// In that folder. Modules are saved only if the second exists.
constexpr const char *BuildRecordsName = "records",
                     *BuildModulesName = "modules";

/// In a ThinLTO cache, once it has advised code. It goes when they do.
constexpr const char *AdvisedCacheMark = "llvmcache-passport-advised";

struct BuildRecord {
  enum Kind : int {
    /// A compiler generated code.
    Compiled,
    /// So did LTO, in a linker or in a backend of distributed ThinLTO.
    Linked,
    /// A compiler left that to LTO.
    Deferred,
    /// A link began that has a ThinLTO cache, with or without advised code.
    CachedLink,
    IdleCachedLink,
  };

  Kind Is = Compiled;
  /// The source's name, where the host ran, and a linker's output.
  std::string Source, Folder, Output;
  std::string Target;
  /// The process that started the host.
  int64_t Parent = 0;
  bool NewPM = false;
  /// Functions that greedy allocated, those that were put to a model or the
  /// search, and those that anything gave other than stock's treatment.
  int64_t Allocated = 0, Modelled = 0, Advised = 0;
  /// Functions that a tuning file served, and those of them that are only like
  /// what was tuned; those that have changed too much, that have no entry, and
  /// of which the file says nothing.
  int64_t Replayed = 0, Alike = 0, Changed = 0, Absent = 0, Untried = 0;
  /// What the functions that were chosen by size take under stock, and how much
  /// less the object takes.
  int64_t StockBytes = 0, SavedBytes = 0;
  /// Functions that ask to be small, and whose size no object told.
  int64_t Unsized = 0;
  /// The entries that were replayed, and those of which a lever was ignored,
  /// each as its identity: a name, a space and a hash.
  std::vector<std::string> Entries, Curbed;
  /// The module's bitcode, and clang's -cc1 arguments that generate its code.
  std::string Saved;
  std::vector<std::string> Command;
};

/// Fills in the record's Folder and Parent.
llvm::Error appendBuildRecord(llvm::StringRef BuildFolder, BuildRecord R);

/// As a line.
std::string printBuildRecord(BuildRecord R);
std::vector<BuildRecord> parseBuildRecords(llvm::StringRef Lines);

} // namespace passport

#endif // PASSPORT_SUPPORT_BUILDRECORD_H
