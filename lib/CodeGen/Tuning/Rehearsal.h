// A rehearsal compiles copies of some of a module's functions before the module
// itself is compiled. Unlike a fork it is safe among threads, since it has a
// context and a target machine of its own, but it pays for every pass.

#ifndef PASSPORT_TUNING_REHEARSAL_H
#define PASSPORT_TUNING_REHEARSAL_H

#include "RegAlloc/PolicySelector.h"
#include "Tuning/TrialRecord.h"
#include "llvm/ADT/StringSet.h"

namespace passport {

/// A provider. Ask for it before code generation changes the module.
class Rehearsal {
public:
  virtual ~Rehearsal() = default;

  /// Adds a trial to the record of each function in \p Names that greedy
  /// allocates. The first trial makes the record, with its stake.
  virtual llvm::Error score(const llvm::StringSet<> &Names, Policy Under,
                            llvm::StringMap<TrialRecord> &Records) = 0;

  /// In an object file. A function may have none, as after an error.
  struct Sizes {
    llvm::StringMap<int64_t> Functions;
    /// All code, with what was outlined from them.
    uint64_t Total = 0;
  };
  using PolicyOf = std::function<Policy(llvm::StringRef Name)>;
  virtual llvm::Expected<Sizes> measureBytes(const llvm::StringSet<> &Names,
                                             const PolicyOf &Under) = 0;
};

} // namespace passport

#endif // PASSPORT_TUNING_REHEARSAL_H
