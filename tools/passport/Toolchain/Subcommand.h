// Each file NAMECommand.cpp defines a Subcommand, and so a program has those
// that are linked into it.

#ifndef PASSPORT_TOOLCHAIN_SUBCOMMAND_H
#define PASSPORT_TOOLCHAIN_SUBCOMMAND_H

#include "Toolchain/CompileJob.h"
#include "llvm/Support/CommandLine.h"

namespace passport::tool {

/// The exit codes, as diff(1) has them. `build` may pass on any other.
enum Status : int { Clean = 0, Found = 1, Trouble = 2 };

constexpr char PortDescription[] =
    "Rewrite a legacy pass for the new manager, and prove it, as in: passport "
    "port Pass.cpp --prove=a.ll --at=after:greedy";

struct Subcommand : llvm::cl::SubCommand {
  /// Its argument has the toolchain, and as its options the words after "--".
  using Action = llvm::Expected<Status>(const CompileJob &);
  /// What it does about PASSPORT_OPTIONS, which its compilers inherit.
  enum Inheritance { AppliesVariable, IgnoresVariable, RefusesVariable };

  /// The description must have an example.
  Subcommand(llvm::StringRef Name, llvm::StringRef Description, Action *Run,
             Inheritance Variable = AppliesVariable)
      : SubCommand(Name, Description), Run(Run), Variable(Variable) {}

  Action *Run;
  Inheritance Variable;
  /// All the words that started it.
  std::vector<std::string> Words;
};

/// Parses the command line, and runs its subcommand. Returns the exit code.
int runCommand(int Argc, char **Argv);

void printError(llvm::Error E);

/// Collects notes from any thread, to print each once.
class Notes {
public:
  void operator()(const llvm::Twine &Text);
  void print() const;

private:
  std::mutex Lock;
  std::set<std::string> Texts;
};

} // namespace passport::tool

#endif // PASSPORT_TOOLCHAIN_SUBCOMMAND_H
