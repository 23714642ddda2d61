// What kind a pass is. LLVM, or a plugin, may have been built without RTTI.

#ifndef PASSPORT_COMPAT_FOREIGNPASS_H
#define PASSPORT_COMPAT_FOREIGNPASS_H

#include "llvm/CodeGen/Passes.h"
#include "llvm/Pass.h"
#include "llvm/Support/raw_ostream.h"

namespace passport::compat {

/// \p P if it has the type of \p Sample, or else null. The type must be in an
/// anonymous namespace, so that it has one table of virtual functions.
template <typename PassT> PassT *castLike(const PassT &Sample, llvm::Pass &P) {
  // In the Itanium ABI, an object starts with its table's address.
  auto TableOf = [](const llvm::Pass &Of) {
    return *reinterpret_cast<const void *const *>(&Of);
  };
  return TableOf(P) == TableOf(Sample) ? static_cast<PassT *>(&P) : nullptr;
}

/// Only a machine pass asks for the printer of machine code.
inline bool isMachinePass(const llvm::Pass &P) {
  return P.getPassKind() == llvm::PT_Function &&
         std::unique_ptr<llvm::Pass>(P.createPrinterPass(llvm::nulls(), ""))
                 ->getPassID() == &llvm::MachineFunctionPrinterPassID;
}

} // namespace passport::compat

#endif // PASSPORT_COMPAT_FOREIGNPASS_H
