// A user's build as `tune` and `bench` run it: many times, and out of sight.

#ifndef PASSPORT_BUILD_SHELLBUILD_H
#define PASSPORT_BUILD_SHELLBUILD_H

#include "Build/AdvisedBuild.h"

namespace passport::tool {

struct ShellBuild {
  AdvisedBuild Build;
  BuildOutcome Outcome;
  /// If it failed, its exit code and the line that says most.
  std::string Failure;

  /// Fails if the build did, or if Passport could not do there what was asked.
  llvm::Error check() const;
};

/// Runs \p Command with sh, so that valgrind can read what it makes.
llvm::Expected<ShellBuild> runShellBuild(llvm::StringRef Command,
                                         BuildRequest Request,
                                         const Llc &Compiler);

} // namespace passport::tool

#endif // PASSPORT_BUILD_SHELLBUILD_H
