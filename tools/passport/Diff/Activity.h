// A comparison proves something of a pass only where the pass acts. This counts
// the functions in which each watched pass did.

#ifndef PASSPORT_DIFF_ACTIVITY_H
#define PASSPORT_DIFF_ACTIVITY_H

#include "Process/ScratchFile.h"
#include <map>

namespace passport::tool {

struct Activity {
  struct Counts {
    int64_t Ran = 0, Changed = 0;
    bool ChangedGlobals = false;
    /// Whether it is a plugin's.
    bool IsAdded = false;
    bool hasRun() const { return Ran || ChangedGlobals; }
    bool hasActed() const { return Changed || ChangedGlobals; }
  };
  std::map<std::string, Counts> Passes;
  /// Whether the input defines a function.
  bool HasCode = false;

  /// Whether there was nothing to compile, and no pass made anything.
  bool isVacuous() const;
  /// Fails if a pass of a plugin, or one in \p Named, ran nowhere.
  llvm::Error checkRan(llvm::ArrayRef<std::string> Named) const;

  /// The options that have the plugin count \p Chosen, a list of passes, in \p
  /// File. The list may be empty.
  static std::vector<std::string> getFlags(llvm::StringRef Chosen,
                                           const ScratchFile &File);
  llvm::Error read(const ScratchFile &File);
  void add(const Activity &Other);

  /// A line for each pass, and words for those of which nothing was proved.
  void print(llvm::raw_ostream &OS) const;
  llvm::json::Array toJSON() const;
};

} // namespace passport::tool

#endif // PASSPORT_DIFF_ACTIVITY_H
