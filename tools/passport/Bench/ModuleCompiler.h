// Compiles one module under one configuration, with llc or with clang.

#ifndef PASSPORT_BENCH_MODULECOMPILER_H
#define PASSPORT_BENCH_MODULECOMPILER_H

#include "Bench/Results.h"
#include "llvm/Support/Error.h"

namespace passport::bench {

struct ModuleCompiler {
  /// The folder of LLVM's tools, and Passport's plugin.
  std::string Tools, Passport;
  /// Every configuration has these, stock too.
  std::vector<std::string> Plugins, LlcFlags;

  /// Each function's final score. It fails unless the manager that \p Config
  /// asks for says that it ran.
  llvm::Error score(const Unit &U, const Configuration &Config,
                    Compiled &Result) const;

  // These compile as a user would: with no reports, and with no plugin unless
  // the configuration needs it.

  /// Writes Result.Object, and measures the code's size and the peak memory.
  llvm::Error emit(const Unit &U, const Configuration &Config,
                   Compiled &Result) const;
  llvm::Error countInstructions(const Unit &U, const Configuration &Config,
                                Compiled &Result) const;

private:
  std::vector<std::string> getCommand(const Unit &U,
                                      const Configuration &Config,
                                      llvm::StringRef Object) const;
};

} // namespace passport::bench

#endif // PASSPORT_BENCH_MODULECOMPILER_H
