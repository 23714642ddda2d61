// Keeps one pass from acting on one function, with no global option. An
// optional legacy pass asks its context's gate before it does anything, as
// -opt-bisect-limit needs, and a context belongs to one thread.

#ifndef PASSPORT_COMPAT_CLOSEDGATE_H
#define PASSPORT_COMPAT_CLOSEDGATE_H

namespace llvm {
class LLVMContext;
class OptPassGate;
} // namespace llvm

namespace passport::compat {

/// A gate that lets no pass by.
llvm::OptPassGate &getClosedGate();

/// Twins do not ask the gate, so whoever runs one must.
bool isGateClosed(const llvm::LLVMContext &Ctx);

} // namespace passport::compat

#endif // PASSPORT_COMPAT_CLOSEDGATE_H
