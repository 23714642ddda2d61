// What must hold of each parser, whatever it is given. The fuzzer searches for
// bytes that break these, and the unit tests try seeded mutations.

#ifndef PASSPORT_FUZZ_PROPERTIES_H
#define PASSPORT_FUZZ_PROPERTIES_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace passport::test {

struct Parser {
  /// Also the folder of its samples, under test/Fuzz/Inputs.
  llvm::StringLiteral Name;
  /// Whether it accepts the bytes. It aborts if a property does not hold, and
  /// may write in the folder.
  bool (*Try)(llvm::StringRef Bytes, const std::string &Folder);
};

llvm::ArrayRef<Parser> getParsers();

} // namespace passport::test

#endif // PASSPORT_FUZZ_PROPERTIES_H
