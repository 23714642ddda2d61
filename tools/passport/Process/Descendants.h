#ifndef PASSPORT_PROCESS_DESCENDANTS_H
#define PASSPORT_PROCESS_DESCENDANTS_H

#include "llvm/ADT/ArrayRef.h"
#include <sys/types.h>
#include <vector>

namespace passport {

struct Descendant {
  pid_t ID = 0, Parent = 0, Session = 0;
  bool IsZombie = false;
  uint64_t IgnoredSignals = 0;

  bool ignores(int Signal) const {
    return (IgnoredSignals >> (Signal - 1)) & 1;
  }
};

/// This process's, but for \p Spared and theirs.
std::vector<Descendant> listDescendants(llvm::ArrayRef<pid_t> Spared = {});

} // namespace passport

#endif // PASSPORT_PROCESS_DESCENDANTS_H
