#include "Corpus/ModuleFiles.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace passport;
using namespace passport::tool;

Expected<std::vector<std::string>>
passport::tool::findInputs(ArrayRef<std::string> Paths, bool WithSources) {
  SmallVector<StringRef> Extensions = {".ll", ".bc", ".mir"};
  if (WithSources)
    append_values(Extensions, ".c", ".cc", ".cpp", ".cxx");
  std::vector<std::string> Inputs;
  for (const std::string &Path : Paths) {
    // Each input is read several times, so a pipe will not do.
    if (sys::fs::is_regular_file(Path)) {
      Inputs.push_back(Path);
      continue;
    }
    size_t First = Inputs.size();
    std::error_code EC;
    for (sys::fs::recursive_directory_iterator Entry(Path, EC), End;
         !EC && Entry != End; Entry.increment(EC))
      if (is_contained(Extensions, sys::path::extension(Entry->path())))
        Inputs.push_back(Entry->path());
    if (EC || Inputs.size() == First)
      return createStringError(
          quote(Path) + ": " +
          (EC ? EC.message() : "no .ll, .bc or .mir file is in this folder"));
    std::sort(Inputs.begin() + ptrdiff_t(First), Inputs.end());
  }
  return Inputs;
}

/// The flags of a module that -passport-save wrote, if \p Path is one.
static std::vector<std::string> findSavedFlags(StringRef Path,
                                               StringRef Suffix) {
  if (Path.consume_back(Suffix) && sys::fs::exists(Path + ".flags"))
    return {("@" + Path + ".flags").str()};
  return {};
}

Expected<std::vector<ModuleFile>>
passport::tool::findModules(const std::string &Path) {
  Expected<std::vector<std::string>> Files = findInputs(Path);
  if (!Files)
    return Files.takeError();
  std::vector<ModuleFile> Modules;
  for (const std::string &File : *Files)
    if (File == Path || (!StringRef(File).ends_with(".mir") &&
                         findSavedFlags(File, ".after.bc").empty()))
      Modules.push_back({File, findSavedFlags(File, ".before.bc")});
  if (Modules.empty())
    return fileError(Path, "no module in this folder is yet to be compiled");
  return Modules;
}
