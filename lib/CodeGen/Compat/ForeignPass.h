// A plugin's pass may have been built without RTTI, and dynamic_cast crashes on
// such an object.

#ifndef PASSPORT_COMPAT_FOREIGNPASS_H
#define PASSPORT_COMPAT_FOREIGNPASS_H

#include "llvm/CodeGen/Passes.h"
#include "llvm/Pass.h"
#include "llvm/Support/raw_ostream.h"

namespace passport::compat {

/// dynamic_cast, to one of Passport's own classes.
template <typename PassT> PassT *castToOwn(llvm::Pass *P) {
  // In the Itanium ABI, the word before a table of virtual functions is the
  // type's description, or null.
  const void *const *Table = *reinterpret_cast<const void *const *const *>(P);
  return Table[-1] ? dynamic_cast<PassT *>(P) : nullptr;
}

/// Only a machine pass asks for the printer of machine code.
inline bool isMachinePass(const llvm::Pass &P) {
  return P.getPassKind() == llvm::PT_Function &&
         std::unique_ptr<llvm::Pass>(P.createPrinterPass(llvm::nulls(), ""))
                 ->getPassID() == &llvm::MachineFunctionPrinterPassID;
}

} // namespace passport::compat

#endif // PASSPORT_COMPAT_FOREIGNPASS_H
