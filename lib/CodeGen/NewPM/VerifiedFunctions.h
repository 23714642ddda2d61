// The functions that no pass has changed since they were verified.

#ifndef PASSPORT_NEWPM_VERIFIEDFUNCTIONS_H
#define PASSPORT_NEWPM_VERIFIEDFUNCTIONS_H

#include "NewPM/Plan.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/IR/Module.h"

namespace passport {

class VerifiedFunctions {
public:
  /// All of them at first, if the host has verified its input.
  explicit VerifiedFunctions(const llvm::Module &M);

  /// Whether \p F was one. Function passes then follow it themselves.
  bool take(const llvm::Function &F) { return Members.erase(&F); }
  void add(const llvm::Function &F) { Members.insert(&F); }
  void clear() { Members.clear(); }

  /// Runs a module pass by \p Run, which says whether it changed anything.
  bool follow(const Step &Planned, const llvm::Module &M,
              llvm::function_ref<bool()> Run);

private:
  llvm::DenseSet<const llvm::Function *> Members;
};

} // namespace passport

#endif // PASSPORT_NEWPM_VERIFIEDFUNCTIONS_H
