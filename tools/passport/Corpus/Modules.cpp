#include "Corpus/Modules.h"
#include "Corpus/Corpus.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;
using namespace passport;

/// The flags of a module that -passport-save wrote, if \p Path is one.
static std::vector<std::string> findSavedFlags(StringRef Path,
                                               StringRef Suffix) {
  if (Path.consume_back(Suffix) && sys::fs::exists(Path + ".flags"))
    return {"@" + makeAbsolute(Path) + ".flags"};
  return {};
}

Expected<std::vector<ModuleJob>>
passport::findModules(ArrayRef<std::string> Paths, const CompileJob &Llc) {
  std::vector<ModuleJob> Modules;
  for (const std::string &Path : Paths) {
    if (CorpusDescription::isIn(Path)) {
      Expected<Corpus> Read = Corpus::open(Path);
      if (!Read)
        return Read.takeError();
      for (const CorpusModule &M : Read->Modules)
        Modules.push_back({M.Name, M.Project, M.getJob(Llc)});
      continue;
    }
    Expected<std::vector<std::string>> Files = findInputs(Path);
    if (!Files)
      return Files.takeError();
    size_t First = Modules.size();
    for (const std::string &File : *Files)
      if (File == Path || (!StringRef(File).ends_with(".mir") &&
                           findSavedFlags(File, ".after.bc").empty())) {
        CompileJob &Job = Modules.emplace_back(ModuleJob{File, Path, Llc}).Job;
        Job.Flags = findSavedFlags(File, ".before.bc");
        Job.Input = makeAbsolute(File);
        Job.Label = quote(File);
      }
    if (Modules.size() == First)
      return fileError(Path, "no module in this folder is yet to be compiled");
  }
  return Modules;
}
