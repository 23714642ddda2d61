#include "Corpus/Clang.h"
#include "Support/Files.h"
#include "Support/OptionTable.h"
#include "Support/Words.h"
#include "Toolchain/CompileJob.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace passport;

std::vector<std::string> passport::dropFlags(ArrayRef<std::string> Arguments,
                                             ArrayRef<StringRef> Flags) {
  std::vector<std::string> Kept;
  while (!Arguments.empty()) {
    StringRef Word = Arguments.consume_front();
    StringRef Name = Word.split('=').first;
    if (is_contained(Flags, Word) && !Word.ends_with('='))
      Arguments = Arguments.drop_front(Arguments.empty() ? 0 : 1);
    else if (none_of(Flags, [&](StringRef F) { return F.rtrim('=') == Name; }))
      Kept.push_back(Word.str());
  }
  return Kept;
}

std::vector<std::string>
passport::dropOutputs(ArrayRef<std::string> Arguments) {
  return dropFlags(
      Arguments,
      {"-o", "-split-dwarf-file", "-split-dwarf-output", "-dependency-file",
       "-MT", "-dependency-dot", "-module-dependency-dir",
       "-header-include-file", "-serialize-diagnostic-file",
       "-diagnostic-log-file", "-opt-record-file", "-stack-usage-file",
       "-coverage-notes-file=", "-ftime-trace=", "-stats-file=", "-save-temps=",
       "-fthin-link-bitcode=", "-fmodule-output="});
}

std::vector<std::string> passport::dropAdvice(ArrayRef<std::string> Arguments) {
  std::vector<std::string> Kept;
  for (StringRef Word : Arguments)
    if (!Kept.empty() && Kept.back() == "-mllvm" &&
        (findOption(Word) || getOptionName(Word) == "load"))
      Kept.pop_back();
    else
      Kept.push_back(Word.str());
  return Kept;
}

std::vector<std::string>
passport::keepCodeGeneration(ArrayRef<std::string> Command, StringRef Folder) {
  // A corpus must outlive the build, so it names as few of its files as it can.
  std::vector<std::string> Kept = dropFlags(
      dropAdvice(dropOutputs(Command)),
      {"-x", "-ivfsoverlay", "-load",
       "-fpass-plugin=", "-fembed-bitcode=", "-fprofile-instrument-use=",
       "-fprofile-instrument-use-path=", "-fthinlto-index=", "-flto=",
       "-ffat-lto-objects=", "-mlink-builtin-bitcode", "-mlink-bitcode-file",
       "-disable-llvm-passes="});
  for (std::string &Word : Kept) {
    if (Word == "-S")
      Word = "-emit-obj";
    for (StringRef Flag : {"-fprofile-sample-use=", "-fprofile-remapping-file=",
                           "-fbasic-block-sections=list="})
      if (StringRef Path = Word; Path.consume_front(Flag))
        Word = Flag.str() + makeAbsolute(Path, Folder);
  }
  Kept.emplace_back("-disable-llvm-passes");
  return Kept;
}

static Expected<Output> invoke(const Clang &Compiler,
                               ArrayRef<std::string> Arguments) {
  CompileJob Job{Compiler.Tools, {}, /*IsClang=*/true,
                 Arguments,      "", /*Output=*/""};
  Job.IsStock = true;
  Job.Folder = Compiler.Folder;
  return Job.run();
}

Expected<std::string> Clang::run(ArrayRef<std::string> Arguments) const {
  Expected<Output> Result = invoke(*this, Arguments);
  if (!Result)
    return Result.takeError();
  return std::move(Result->Out);
}

static bool isSameFile(StringRef Path, StringRef Plain) {
  SmallString<128> Short(Path);
  sys::path::remove_dots(Short, /*remove_dot_dot=*/true);
  return Short == Plain || sys::fs::equivalent(Path, Plain);
}

Expected<std::vector<std::string>>
Clang::expand(std::vector<std::string> Arguments, StringRef Source) const {
  // What another compiler accepted must not fail on one of clang's warnings.
  append_values(Arguments, "-c", "-Wno-everything", "-fno-color-diagnostics",
                "-###");
  Expected<Output> Result = invoke(*this, Arguments);
  if (!Result)
    return Result.takeError();
  for (StringRef Line : split(Result->Errors, '\n')) {
    std::vector<std::string> Words = splitCommandLine(Line);
    if (Words.size() > 4 && Words[1] == "-cc1" &&
        Words[Words.size() - 3] == "-x" &&
        isSameFile(makeAbsolute(Words.back(), Folder), Source))
      return dropOutputs(
          std::vector<std::string>(Words.begin() + 1, Words.end()));
  }
  return createStringError("its command does not compile it");
}
