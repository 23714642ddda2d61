// Puts a Registry's passes at their positions while the target builds its
// legacy pipeline, by standing between the target and the pass manager.

#ifndef PASSPORT_PORT_INSERTER_H
#define PASSPORT_PORT_INSERTER_H

#include "passport/MachinePass.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/IR/LegacyPassManager.h"

namespace llvm {
class TargetPassConfig;
} // namespace llvm

namespace passport {

class Inserter final : public llvm::legacy::PassManagerBase {
public:
  /// Null if there is nothing to insert. The result must live until \p Config
  /// has added its last pass.
  static llvm::Expected<std::unique_ptr<Inserter>>
  create(const Registry &R, llvm::TargetPassConfig &Config);

  void add(llvm::Pass *P) override;

  /// The target does not offer the passes before -start-*, so a pipeline cannot
  /// start at an inserted one. Call this once the pipeline is built.
  llvm::Error checkStarted() const;

private:
  struct Insertion {
    const Registry::PassEntry *Entry;
    /// Unset means every instance.
    std::optional<unsigned> Instance;
  };

  Inserter(std::vector<Insertion> Insertions, llvm::TargetPassConfig &Config);
  bool insert(Position::Kind Where, llvm::StringRef Name, unsigned Instance);

  std::vector<Insertion> Insertions;
  llvm::TargetPassConfig &Config;
  llvm::legacy::PassManagerBase &PM;
  llvm::StringMap<unsigned> Seen;
};

} // namespace passport

#endif // PASSPORT_PORT_INSERTER_H
