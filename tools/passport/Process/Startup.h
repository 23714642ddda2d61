// What each of the command's programs does first and last.

#ifndef PASSPORT_PROCESS_STARTUP_H
#define PASSPORT_PROCESS_STARTUP_H

#include "Process/Llc.h"

namespace passport::tool {

/// The exit codes, as diff(1) has them. `build` may pass on any other.
enum Status : int { Clean = 0, Found = 1, Trouble = 2 };

constexpr char PortDescription[] =
    "Rewrite a legacy pass for the new manager, and prove it, as in: passport "
    "port Pass.cpp --prove=a.ll --at=after:greedy";

/// Parses the command line, and calls \p Run. Returns the exit code.
int runCommand(int Argc, char **Argv,
               llvm::function_ref<llvm::Expected<Status>(const Llc &)> Run);

void printError(llvm::Error E);

} // namespace passport::tool

#endif // PASSPORT_PROCESS_STARTUP_H
