#ifndef PASSPORT_PORTER_TREE_TESTTWINS_H
#define PASSPORT_PORTER_TREE_TESTTWINS_H

#include "llvm/ADT/StringRef.h"
#include <string>

namespace passport::porter {

/// After each RUN: line of \p Test that runs this pass alone with -run-pass,
/// adds the same line with -passes. Returns how many it added.
unsigned addTestTwins(std::string &Test, llvm::StringRef Pass,
                      bool NeedsProfile);

} // namespace passport::porter

#endif // PASSPORT_PORTER_TREE_TESTTWINS_H
