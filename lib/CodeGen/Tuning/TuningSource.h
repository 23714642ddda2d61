// A tuning file as a compiler sees it. It may hold a whole operating system's
// functions, so each module streams through it and keeps only its own. The file
// stays open, so all modules see one version even if `tune` replaces it.

#ifndef PASSPORT_TUNING_TUNINGSOURCE_H
#define PASSPORT_TUNING_TUNINGSOURCE_H

#include "passport/Provider.h"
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

// One module's part of a tuning file, beside the shapes that its functions had
// when code generation began.

class TunedModule {
public:
  using Row = std::pair<const Tuning::Key, Tuning::Entry>;

  /// If the file is bad, \p OnError is told, and it counts as empty.
  TunedModule(std::shared_ptr<const TuningSource> Source, const llvm::Module &M,
              ErrorHandler OnError);

  const Tuning &getFile() const { return File; }
  const TuningSource &getSource() const { return *Source; }

  /// A function that code generation made has none.
  std::optional<Shape> getShape(const llvm::Function &F) const;

  /// The entries whose names have the stem of \p F's.
  llvm::SmallVector<const Row *, 2> findNamesakes(const llvm::Function &F);

private:
  void read(const llvm::StringSet<> &Wanted);

  std::shared_ptr<const TuningSource> Source;
  ErrorHandler OnError;
  Tuning File;
  /// Those that have been looked for in the file.
  llvm::StringSet<> Stems;
  llvm::DenseMap<const llvm::Function *, Shape> Shapes;
};

} // namespace passport

#endif // PASSPORT_TUNING_TUNINGSOURCE_H
