// What both -passport-save and `passport build --save` keep of a compilation.

#ifndef PASSPORT_SUPPORT_SAVEDFORM_H
#define PASSPORT_SUPPORT_SAVEDFORM_H

#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/Support/CodeGen.h"

namespace passport {

/// Code generation depends on the order of each value's uses.
inline std::string toBitcode(const llvm::Module &M) {
  std::string Bytes;
  llvm::raw_string_ostream OS(Bytes);
  llvm::WriteBitcodeToFile(M, OS, /*ShouldPreserveUseListOrder=*/true);
  return Bytes;
}

// As llc and clang both spell them.

inline llvm::StringRef nameOf(llvm::Reloc::Model Model) {
  constexpr const char *Names[] = {"static", "pic",  "dynamic-no-pic",
                                   "ropi",   "rwpi", "ropi-rwpi"};
  return Names[Model];
}

inline llvm::StringRef nameOf(llvm::CodeModel::Model Model) {
  constexpr const char *Names[] = {"tiny", "small", "kernel", "medium",
                                   "large"};
  return Names[Model];
}

} // namespace passport

#endif // PASSPORT_SUPPORT_SAVEDFORM_H
