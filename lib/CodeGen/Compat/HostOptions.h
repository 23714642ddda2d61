// Options that LLVM or the host declares in a source file of its own.

#ifndef PASSPORT_COMPAT_HOSTOPTIONS_H
#define PASSPORT_COMPAT_HOSTOPTIONS_H

#include "Compat/Assumptions.h"
#include "llvm/Support/CommandLine.h"

namespace passport::compat {

/// Null if \p Option has another type. Only an LLVM with RTTI can tell; the
/// others rely on the tests of the same release in one that has it.
template <typename T> llvm::cl::opt<T> *castOption(llvm::cl::Option *Option) {
#ifdef __cpp_rtti
  return dynamic_cast<llvm::cl::opt<T> *>(Option);
#else
  return static_cast<llvm::cl::opt<T> *>(Option);
#endif
}

/// The option of this name if the user gave it, or else null.
inline llvm::cl::Option *findGivenOption(llvm::StringRef Name) {
  llvm::cl::Option *Option = llvm::cl::getRegisteredOptions().lookup(Name);
  return Option && Option->getNumOccurrences() ? Option : nullptr;
}

/// The same, as the cl::opt<T> that it must be.
template <typename T>
llvm::Expected<llvm::cl::opt<T> *> findGivenOption(llvm::StringRef Name) {
  llvm::cl::Option *Option = findGivenOption(Name);
  auto *Typed = castOption<T>(Option);
  if (Option && !Typed)
    return unknownLayout("the option -" + Name);
  return Typed;
}

/// Whether the user turned on the cl::opt<bool> of this name.
inline bool isSwitchedOn(llvm::StringRef Name) {
  auto *Flag = castOption<bool>(findGivenOption(Name));
  return Flag && *Flag;
}

// What llc does with its own options, which Passport changes after they parse.

inline bool isLLC() {
  return llvm::cl::getRegisteredOptions().count("run-pass");
}

/// As if -run-pass ended with \p Name. llc reads the list after its plugins'
/// hook has run.
inline void appendRunPass(llvm::StringRef Name) {
  llvm::cl::Option &List = *llvm::cl::getRegisteredOptions().lookup("run-pass");
  List.addOccurrence(0, List.ArgStr, Name);
}

/// Gives the value of llc's -enable-new-pm to \p Own, and clears it. llc then
/// sets up its streams, libraries and MIR parser as usual.
inline void divertNewPMFlag(llvm::cl::Option *Own) {
  auto *Flag = castOption<bool>(
      llvm::cl::getRegisteredOptions().lookup("enable-new-pm"));
  if (!Flag)
    return;
  auto Divert = [Flag, Own](bool Given) {
    if (Given || Flag->getNumOccurrences())
      Own->addOccurrence(0, Own->ArgStr, Given ? "true" : "false");
    Flag->setValue(false);
  };
  // It may stand before the plugin on the command line, or after.
  Divert(*Flag);
  Flag->setCallback(Divert);
}

/// Undoes that. llc reads the flag after its plugins' hook has run.
inline void restoreNewPMFlag() {
  castOption<bool>(llvm::cl::getRegisteredOptions().lookup("enable-new-pm"))
      ->setValue(true);
}

} // namespace passport::compat

#endif // PASSPORT_COMPAT_HOSTOPTIONS_H
