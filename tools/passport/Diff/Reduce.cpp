#include "Diff/Comparison.h"
#include "Support/Files.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace passport;
using namespace passport::tool;

/// Never replaces a file that is there already.
static Expected<std::string> save(StringRef Stem, StringRef Extension,
                                  StringRef Bytes) {
  for (unsigned N = 1;; ++N) {
    std::string Name = (Stem + ".reduced" +
                        (N == 1 ? "" : "." + std::to_string(N)) + Extension)
                           .str();
    int FD = -1;
    std::error_code EC =
        sys::fs::openFileForWrite(Name, FD, sys::fs::CD_CreateNew);
    if (EC == std::errc::file_exists)
      continue;
    if (EC)
      return fileError(Name, EC);
    (void)sys::fs::closeFile(FD);
    if (Error E = writeFile(Name, Bytes)) {
      (void)sys::fs::remove(Name);
      return E;
    }
    return Name;
  }
}

Expected<std::string> passport::tool::reduce(StringRef Tools, const Case &C,
                                             ArrayRef<std::string> Test,
                                             const Side *Clang) {
  std::string Input = C.Input;
  ScratchFile IR("ll");
  if (Clang && !is_contained({".ll", ".bc"}, sys::path::extension(Input))) {
    // Not yet optimised, as the commands will do that.
    Side Frontend = *Clang;
    append_values(Frontend.Job.Flags, "-emit-llvm", "-Xclang",
                  "-disable-llvm-passes");
    Expected<Output> Made = Frontend.run(C);
    if (!Made)
      return Made.takeError();
    IR.write(Made->Out);
    Input = IR.getPath();
  }

  // It rewrites its output at each step, and writes none if it gains nothing.
  StringRef Extension = sys::path::extension(Input);
  ScratchFile Smallest(Extension.substr(1));
  std::vector<std::string> Command = {Tools.str() + "/llvm-reduce",
                                      "--test=" + Test.front(), "-o",
                                      Smallest.getPath()};
  if (Extension == ".bc")
    Command.emplace_back("--output-bitcode");
  for (const std::string &Word : Test.drop_front())
    Command.push_back("--test-arg=" + Word);
  append_values(Command, "--", Input);

  Expected<Output> Result = execute(Command);
  if (!Result)
    return Result.takeError();
  if (Result->Status != 0)
    return createStringError(
        "llvm-reduce failed: " +
        (StringRef(Result->Errors).contains("error: ")
             ? Result->getHeadline()
             : StringRef(Result->Errors).trim().rsplit('\n').second.str()));
  std::string Bytes = Smallest.read();
  if (Bytes.empty())
    return createStringError("llvm-reduce cannot shrink it");
  return save(sys::path::stem(C.Input), Extension, Bytes);
}
