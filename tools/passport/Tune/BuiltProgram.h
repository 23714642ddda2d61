#ifndef PASSPORT_TUNE_BUILTPROGRAM_H
#define PASSPORT_TUNE_BUILTPROGRAM_H

#include "Run/Program.h"

namespace passport {

/// What the shell command \p Build makes from clean, and \p Run runs.
std::unique_ptr<Program> makeBuiltProgram(llvm::StringRef Build,
                                          llvm::StringRef Run,
                                          const tool::Llc &Compiler);

} // namespace passport

#endif // PASSPORT_TUNE_BUILTPROGRAM_H
