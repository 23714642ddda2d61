// A checkpoint is a folder of finished work. Each entry is named by a hash of
// all that it was made from, and appears whole or not at all. A run that starts
// again takes the same steps and finds them done, so it ends as an unbroken one
// does, wherever the last was killed.

#ifndef PASSPORT_JUDGE_CHECKPOINT_H
#define PASSPORT_JUDGE_CHECKPOINT_H

#include "Tuning/TrialRecord.h"
#include "llvm/Support/JSON.h"

namespace passport {

class Checkpoint {
public:
  /// Makes the folder if there is none. A user's commands may clean it away, so
  /// work that runs them has a spare of each entry in the user's cache folder.
  static llvm::Expected<Checkpoint> open(llvm::StringRef Folder,
                                         bool WithSpare = false);

  /// The name of what is made from \p Sources, by this release of LLVM and this
  /// method of scoring.
  static std::string makeKey(llvm::ArrayRef<std::string> Sources);

  std::string getPath(llvm::StringRef Key, llvm::StringRef Suffix) const {
    return (Folder + "/" + Key + Suffix).str();
  }

  /// Reads the entry, after calling \p Make for it if it is absent.
  template <typename T>
  llvm::Expected<T>
  get(llvm::StringRef Key,
      llvm::function_ref<llvm::Expected<llvm::json::Value>()> Make) const {
    T Result;
    auto Read = [&](const llvm::json::Value &Value, llvm::json::Path Path) {
      return fromJSON(Value, Result, Path);
    };
    if (llvm::Error E = fetch(Key, Make, Read))
      return E;
    return Result;
  }

  /// The paths of the files that end in \p Suffix.
  std::vector<std::string> list(llvm::StringRef Suffix) const;
  void forget(llvm::StringRef Key) const;

  /// Removes the entries that get() made, or else the others. Two judges may
  /// share the folder, and one's end is not the other's.
  void remove(bool Fetched) const;
  /// Removes the folder, unless it has an entry or a file of the user's.
  void removeIfEmpty() const;

  /// The error for an entry that makes no sense.
  llvm::Error damaged(llvm::StringRef Key) const;

private:
  explicit Checkpoint(std::string Folder) : Folder(std::move(Folder)) {}

  llvm::Error
  fetch(llvm::StringRef Key,
        llvm::function_ref<llvm::Expected<llvm::json::Value>()> Make,
        llvm::function_ref<bool(const llvm::json::Value &, llvm::json::Path)>
            Read) const;

  /// The second is empty if there is none.
  std::string Folder, Spare;
};

} // namespace passport

#endif // PASSPORT_JUDGE_CHECKPOINT_H
