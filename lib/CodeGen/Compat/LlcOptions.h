// What llc does with its own options, which Passport changes after they parse.

#ifndef PASSPORT_COMPAT_LLCOPTIONS_H
#define PASSPORT_COMPAT_LLCOPTIONS_H

#include "llvm/Support/CommandLine.h"

namespace passport::compat {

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
  auto *Flag = dynamic_cast<llvm::cl::opt<bool> *>(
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

} // namespace passport::compat

#endif // PASSPORT_COMPAT_LLCOPTIONS_H
