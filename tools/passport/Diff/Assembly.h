#ifndef PASSPORT_DIFF_ASSEMBLY_H
#define PASSPORT_DIFF_ASSEMBLY_H

#include "llvm/ADT/StringRef.h"
#include <string>
#include <vector>

namespace passport::tool {

/// Verbose assembly, cut into functions. Comments and the compiler's name are
/// left out, and local labels are numbered afresh in each part, so that a
/// change to one function shows in no other.
struct Assembly {
  std::vector<std::pair<std::string, std::string>> Functions;
  /// All that is in no function.
  std::string Rest;
  /// The file as one part, in which a label of one function shows in the
  /// others.
  std::string Whole;

  static Assembly parse(llvm::StringRef Text);
  /// The function on whose lines byte \p At of \p Text is, if it is on any's.
  static llvm::StringRef findFunction(llvm::StringRef Text, size_t At);
  /// Whether verbose assembly, or MIR, has a function.
  static bool hasCode(llvm::StringRef Text);
};

} // namespace passport::tool

#endif // PASSPORT_DIFF_ASSEMBLY_H
