// Options that LLVM or the host declares in a source file of its own.

#ifndef PASSPORT_COMPAT_HOSTOPTIONS_H
#define PASSPORT_COMPAT_HOSTOPTIONS_H

#include "Compat/Assumptions.h"
#include "llvm/Support/CommandLine.h"

namespace passport::compat {

/// The option of this name if the user gave it, or else null.
inline llvm::cl::Option *findGivenOption(llvm::StringRef Name) {
  llvm::cl::Option *Option = llvm::cl::getRegisteredOptions().lookup(Name);
  return Option && Option->getNumOccurrences() ? Option : nullptr;
}

/// The same, as the cl::opt<T> that it must be.
template <typename T>
llvm::Expected<llvm::cl::opt<T> *> findGivenOption(llvm::StringRef Name) {
  llvm::cl::Option *Option = findGivenOption(Name);
  auto *Typed = dynamic_cast<llvm::cl::opt<T> *>(Option);
  if (Option && !Typed)
    return unknownLayout("the option -" + Name);
  return Typed;
}

/// Whether the user turned on the cl::opt<bool> of this name.
inline bool isSwitchedOn(llvm::StringRef Name) {
  auto *Flag = dynamic_cast<llvm::cl::opt<bool> *>(findGivenOption(Name));
  return Flag && *Flag;
}

} // namespace passport::compat

#endif // PASSPORT_COMPAT_HOSTOPTIONS_H
