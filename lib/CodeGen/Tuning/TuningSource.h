// A tuning file as a compiler sees it. It may hold a whole operating system's
// functions, so each module streams through it and keeps only its own. The file
// stays open, so all modules see one version even if `tune` replaces it.

#ifndef PASSPORT_TUNING_TUNINGSOURCE_H
#define PASSPORT_TUNING_TUNINGSOURCE_H

#include "passport/Tuning.h"
#include "llvm/ADT/StringSet.h"
#include <atomic>

namespace passport {

class TuningSource {
public:
  /// Checks the start of the file.
  static llvm::Expected<std::shared_ptr<const TuningSource>>
  open(llvm::StringRef Path);
  TuningSource(const TuningSource &) = delete;
  TuningSource &operator=(const TuningSource &) = delete;
  ~TuningSource();

  /// The file, less the functions whose names have none of these stems. Any
  /// thread may call it.
  llvm::Expected<Tuning> read(const llvm::StringSet<> &Stems) const;

  /// True once, so that a link of many modules gives one warning.
  bool claimWarning() const { return !HasWarned.exchange(true); }

private:
  TuningSource(llvm::StringRef Path, int FD) : Path(Path), FD(FD) {}

  llvm::Expected<Tuning> scan(const llvm::StringSet<> &Stems,
                              bool StartOnly) const;

  std::string Path;
  int FD;
  mutable std::atomic<bool> HasWarned = false;
};

/// Whether some entries were tuned for this architecture, or do not say.
bool isTunedFor(const Tuning &File, const llvm::Triple &Target);

/// How the file's LLVM or target differs from this one. Empty if neither does.
std::string describeMismatch(const Tuning &File, const llvm::Triple &Target);

} // namespace passport

#endif // PASSPORT_TUNING_TUNINGSOURCE_H
