#include "Plugin/HostCommand.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace passport;

static Expected<std::vector<std::string>> readWords() {
  ErrorOr<std::unique_ptr<MemoryBuffer>> Line =
      MemoryBuffer::getFileAsStream("/proc/self/cmdline");
  if (!Line)
    return createFileError("/proc/self/cmdline", Line.getError());
  SmallVector<const char *> Words;
  for (StringRef Word : split((*Line)->getBuffer().drop_back(), '\0'))
    Words.push_back(Word.empty() ? "" : Word.data());
  BumpPtrAllocator Memory;
  if (Error E = cl::ExpansionContext(Memory, cl::TokenizeGNUCommandLine)
                    .expandResponseFiles(Words))
    return E;
  return std::vector<std::string>(Words.begin(), Words.end());
}

/// The value of option \p Name at the head of \p Words, in any linker's syntax.
static std::optional<StringRef> valueOf(ArrayRef<std::string> Words,
                                        StringRef Name) {
  StringRef Word = StringRef(Words.front()).ltrim("-/");
  if (Word.size() == Words.front().size() ||
      !Word.consume_front_insensitive(Name))
    return std::nullopt;
  if (Word.empty() && Words.size() > 1)
    return Words[1];
  if (Word.consume_front("=") || Word.consume_front(":"))
    return Word;
  return std::nullopt;
}

Expected<HostCommand> passport::readHostCommand() {
  HostCommand Host;
  if (Error E = readWords().moveInto(Host.Words))
    return E;
  Host.IsLinker = sys::path::filename(Host.Words.front()).contains("ld");
  for (ArrayRef<std::string> Rest = Host.Words; !Rest.empty();
       Rest.consume_front()) {
    if (std::optional<StringRef> Option = valueOf(Rest, "mllvm"))
      Host.LLVMOptions.emplace_back(*Option);
    if (!Host.IsLinker)
      continue;
    if (Rest.front() == "-o" && Rest.size() > 1)
      Host.Output = Rest[1];
    for (StringRef Name :
         {"thinlto-cache-dir", "cache_path_lto", "lldltocache"})
      Host.Cache = valueOf(Rest, Name).value_or(Host.Cache).str();
    if (std::optional<StringRef> Plugin = valueOf(Rest, "load-pass-plugin"))
      Host.PassPlugins.emplace_back(*Plugin);
    StringRef Passed = valueOf(Rest, "plugin-opt").value_or("");
    if (Passed.consume_front("cache-dir="))
      Host.Cache = Passed;
    else if (Passed.starts_with("-"))
      Host.LTOOptions.emplace_back(Passed);
  }
  return Host;
}
