// Symbols that LLVM makes up, by which an object's bytes are traced to the
// functions that caused them.

#ifndef PASSPORT_COMPAT_EMITTEDNAMES_H
#define PASSPORT_COMPAT_EMITTEDNAMES_H

#include "llvm/ADT/StringRef.h"

namespace passport::compat {

constexpr llvm::StringLiteral OutlinedPrefix = "OUTLINED_FUNCTION_";
/// The number of its machine function follows.
constexpr llvm::StringLiteral ExceptionTablePrefix = "GCC_except_table";

} // namespace passport::compat

#endif // PASSPORT_COMPAT_EMITTEDNAMES_H
