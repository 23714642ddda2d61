#ifndef PASSPORT_COMPAT_PROBE_H
#define PASSPORT_COMPAT_PROBE_H

#include "llvm/Pass.h"
#include <functional>

namespace passport {

/// Whether \p P is a module or function pass that may change code.
bool canProbe(llvm::Pass &P);

/// Slips a pass in beside \p P that shows \p Visit each function with code that
/// \p P runs on. Beside a module pass, it then shows \p VisitModule the module.
void addProbe(llvm::Pass &P, bool After,
              std::function<void(llvm::Function &)> Visit,
              std::function<void(llvm::Module &)> VisitModule = nullptr);

} // namespace passport

#endif // PASSPORT_COMPAT_PROBE_H
