#include "Diff/Divergence.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace passport;
using namespace passport::tool;

Error passport::tool::reduce(const Llc &Compiler, StringRef Input,
                             StringRef Pass, StringRef Reduced) {
  // llvm-reduce puts its candidate last, where the flags for llc would swallow
  // it. So those go by a hidden option, one at a time.
  std::vector<std::string> Test = {"diff", "--parts-at=" + Pass.str(),
                                   "--llvm-bin=" + Compiler.Tools};
  for (const std::string &Plugin : Compiler.Plugins)
    Test.push_back("--plugin=" + Plugin);
  for (const std::string &Flag : Compiler.Flags)
    Test.push_back("--llc-flag=" + Flag);

  // It rewrites its output at each step, and writes none if it gains nothing.
  ScratchFile Smallest(sys::path::extension(Reduced).drop_front());
  std::vector<std::string> Command = {Compiler.Tools + "/llvm-reduce",
                                      "--test=" + Compiler.Self, "-o",
                                      Smallest.getPath()};
  if (sys::path::extension(Input) == ".bc")
    Command.emplace_back("--output-bitcode");
  for (const std::string &Word : Test)
    Command.push_back("--test-arg=" + Word);
  append_values(Command, "--", Input.str());

  Expected<Output> Result = execute(Command);
  if (!Result)
    return Result.takeError();
  if (Result->Status != 0)
    return createStringError(
        quote(Input) + ": llvm-reduce failed: " +
        StringRef(Result->Errors).trim().rsplit('\n').second);
  std::string Bytes = Smallest.read();
  if (Bytes.empty())
    return createStringError(quote(Input) + ": llvm-reduce cannot shrink it");
  return writeFile(Reduced, Bytes);
}
