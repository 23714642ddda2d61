#include "Support/Files.h"
#include "Toolchain/Subcommand.h"
#include "llvm/Support/FileSystem.h"
#include <unistd.h>

using namespace llvm;
using namespace passport;
using namespace passport::tool;

// Only for --help. The porter is a program of its own, as it links clang.
static Subcommand Port("port", PortDescription, nullptr);

int main(int Argc, char **Argv) {
  int At = Argc > 1 && StringRef(Argv[1]) == "help" ? 2 : 1;
  if (Argc <= At || Argv[At] != Port.getName())
    return runCommand(Argc, Argv);
  std::string Porter = sys::fs::getMainExecutable(Argv[0], &Port) + "-port";
  execv(Porter.c_str(), Argv);
  printError(fileError(
      Porter, errnoAsErrorCode().message() +
                  "; this Passport was built or installed without the porter"));
  return Trouble;
}
