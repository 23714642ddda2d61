#include "Corpus/ModuleCommands.h"
#include "Corpus/ModuleFiles.h"
#include "Support/Files.h"
#include "Support/JSON.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;
using namespace passport;
using namespace passport::tool;

std::vector<std::string>
tool::getPluginArguments(const CorpusModule &M, const Llc &Compiler,
                         ArrayRef<std::string> Options) {
  std::vector<std::string> Arguments = M.getClangArguments("/dev/null");
  Arguments.push_back("-fpass-plugin=" + Compiler.Passport);
  for (const std::string &Plugin : Compiler.Plugins)
    Arguments.push_back("-fpass-plugin=" + makeAbsolute(Plugin));
  for (const std::string &Option :
       concat<const std::string>(Compiler.Flags, Options))
    append_values(Arguments, "-mllvm", Option);
  return Arguments;
}

static std::vector<std::string> getLlcArguments(const ModuleFile &M,
                                                const Llc &Compiler) {
  std::vector<std::string> Arguments = {"-load-pass-plugin=" +
                                        Compiler.Passport};
  for (const std::string &Plugin : Compiler.Plugins)
    Arguments.push_back("-load-pass-plugin=" + makeAbsolute(Plugin));
  append_range(Arguments, M.Flags);
  append_range(Arguments, Compiler.Flags);
  append_values(Arguments, "-filetype=null", makeAbsolute(M.Path));
  return Arguments;
}

Expected<json::Value> tool::listCommands(ArrayRef<std::string> Paths,
                                         const Llc &Compiler) {
  json::Array Modules;
  auto Add = [&](StringRef Name, StringRef Tool,
                 std::vector<std::string> Words) -> Error {
    Words.insert(Words.begin(),
                 makeAbsolute(Compiler.Tools + "/" + Tool.str()));
    if (!all_of(Words, [](StringRef Word) { return json::isUTF8(Word); }))
      return fileError(Name, "its command is not UTF-8");
    Modules.push_back(
        json::Object{{"name", toJSONText(Name)}, {"command", Words}});
    return Error::success();
  };
  for (const std::string &Path : Paths) {
    if (sys::fs::exists(CorpusDescription::getPath(Path))) {
      Expected<Corpus> Read = Corpus::open(Path);
      if (!Read)
        return Read.takeError();
      for (const CorpusModule &M : Read->Modules)
        if (Error E = Add(M.Name, "clang", getPluginArguments(M, Compiler, {})))
          return E;
      continue;
    }
    Expected<std::vector<ModuleFile>> Files = findModules(Path);
    if (!Files)
      return Files.takeError();
    for (const ModuleFile &M : *Files)
      if (Error E = Add(M.Path, "llc", getLlcArguments(M, Compiler)))
        return E;
  }
  return json::Object{{"format", "passport-commands"},
                      {"version", 1},
                      {"modules", std::move(Modules)}};
}
