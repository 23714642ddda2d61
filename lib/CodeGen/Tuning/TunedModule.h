// One module's part of a tuning file, beside the shapes that its functions had
// when code generation began.

#ifndef PASSPORT_TUNING_TUNEDMODULE_H
#define PASSPORT_TUNING_TUNEDMODULE_H

#include "Tuning/TuningSource.h"
#include "passport/Provider.h"

namespace passport {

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

#endif // PASSPORT_TUNING_TUNEDMODULE_H
