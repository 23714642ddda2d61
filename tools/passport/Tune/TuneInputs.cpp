#include "Tune/TuneInputs.h"
#include "Corpus/CompileCommands.h"
#include "Corpus/ModuleCommands.h"
#include "Corpus/ModuleFiles.h"
#include "Support/Files.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;
using namespace passport;
using namespace passport::tool;

static Error runClang(const CorpusModule &M, StringRef Origin,
                      const Llc &Compiler, ArrayRef<std::string> Options,
                      StringRef Folder = "") {
  return fileError(Origin,
                   Clang{makeAbsolute(Compiler.Tools + "/clang"), Folder.str()}
                       .run(getPluginArguments(M, Compiler, Options))
                       .takeError());
}

static Error addBuild(StringRef Build, bool HasLinks, const Llc &Compiler,
                      const std::function<void(const Twine &)> &Note,
                      bool &IsPartial, std::vector<TuningInput> &Inputs) {
  Expected<std::vector<ModuleSource>> Sources = readCompileCommands(
      Build, Clang{Compiler.Tools + "/clang", ""}, {}, Note);
  if (!Sources)
    return Sources.takeError();
  for (const ModuleSource &Source : *Sources) {
    if (Source.UsesLTO && HasLinks)
      continue;
    IsPartial |= Source.UsesLTO;
    if (Source.UsesLTO)
      Note("with -flto the linker generates other code; to tune that, use "
           "'passport build --save', or link "
           "with -passport-save=FOLDER and name the folder as well");
    Inputs.push_back(
        {Source.Name,
         [Source, &Compiler](ArrayRef<std::string> Options) -> Error {
           Expected<ModuleContents> Made = Source.Make();
           if (!Made)
             return Made.takeError();
           ScratchFile Bitcode("bc");
           Bitcode.write(Made->Bitcode);
           return runClang(
               {"", "", makeAbsolute(Bitcode.getPath()), "", Made->Command},
               Source.Origin, Compiler, Options, Source.Folder);
         }});
  }
  return Error::success();
}

static Error addCorpus(StringRef Folder, const Llc &Compiler,
                       std::vector<TuningInput> &Inputs) {
  Expected<Corpus> Read = Corpus::open(Folder);
  if (!Read)
    return Read.takeError();
  for (const CorpusModule &M : Read->Modules)
    Inputs.push_back({M.Bitcode, [M, &Compiler](ArrayRef<std::string> Options) {
                        return runClang(M, M.Bitcode, Compiler, Options);
                      }});
  return Error::success();
}

static Error addFiles(const std::string &Path, const Llc &Compiler,
                      bool &HasSaved, std::vector<TuningInput> &Inputs) {
  Expected<std::vector<ModuleFile>> Modules = findModules(Path);
  if (!Modules)
    return Modules.takeError();
  for (const ModuleFile &M : *Modules) {
    HasSaved |= !M.Flags.empty();
    Llc Own = Compiler;
    Own.Flags.insert(Own.Flags.begin(), M.Flags.begin(), M.Flags.end());
    // The two managers give the same code, and forking costs less under this.
    Inputs.push_back(
        {M.Path,
         [File = M.Path, Own](ArrayRef<std::string> Options) {
           std::vector<std::string> Extra = Options;
           Extra.emplace_back("-filetype=null");
           return Own.run(Manager::Legacy, File, Extra).takeError();
         },
         M.Flags.empty() && !Own.hasFlag("relocation-model") &&
             none_of(Own.Flags,
                     [](StringRef F) { return F.starts_with('@'); })});
  }
  return Error::success();
}

Expected<std::vector<TuningInput>> passport::tool::findTuningInputs(
    ArrayRef<std::string> Paths, StringRef Build, const Llc &Compiler,
    const std::function<void(const Twine &)> &Note, bool &IsPartial) {
  std::vector<TuningInput> Inputs;
  bool HasSaved = false;
  for (const std::string &Path : Paths)
    if (Error E = sys::fs::exists(CorpusDescription::getPath(Path))
                      ? addCorpus(Path, Compiler, Inputs)
                      : addFiles(Path, Compiler, HasSaved, Inputs))
      return E;
  if (!Build.empty())
    if (Error E = addBuild(Build, HasSaved, Compiler, Note, IsPartial, Inputs))
      return E;
  return Inputs;
}
