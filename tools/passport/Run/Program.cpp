// The programs that Passport compiles and links itself. Only the modules that a
// tuning file changes are compiled again.

#include "Run/Program.h"
#include "Corpus/Corpus.h"
#include "Corpus/ModuleFiles.h"
#include "Process/Parallel.h"
#include "Run/WorkloadBuild.h"
#include "Support/Files.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;
using namespace passport;
using namespace passport::tool;

namespace {

class LinkedProgram final : public Program {
public:
  LinkedProgram(Workload W, Llc Compiler, unsigned Jobs)
      : W(std::move(W)), Compiler(std::move(Compiler)), Jobs(Jobs) {}

  Expected<std::vector<std::string>> buildStock() override;
  Expected<std::string> rebuild(StringRef TuningFile,
                                ArrayRef<size_t> Changed) override;

  /// If there are none, the workload's sources give them.
  std::vector<ModuleFile> Modules;
  bool Profiled = false;
  std::string ShellCommand;

private:
  Error build(ArrayRef<size_t> Chosen, StringRef TuningFile);
  std::string getObject(size_t Module, bool IsTuned) const {
    return Work->getPath(Twine(Module) + (IsTuned ? ".tuned.o" : ".o"));
  }

  Workload W;
  Llc Compiler;
  unsigned Jobs;
  std::unique_ptr<WorkFolder> Work;
};

} // namespace

Error LinkedProgram::build(ArrayRef<size_t> Chosen, StringRef TuningFile) {
  bool IsTuned = !TuningFile.empty();
  auto Compile = [&](size_t I) -> Error {
    const ModuleFile &M = Modules[Chosen[I]];
    Llc Own = Compiler;
    Own.Flags.insert(Own.Flags.begin(), M.Flags.begin(), M.Flags.end());
    Own.Flags.emplace_back("-filetype=obj");
    if (IsTuned)
      Own.Flags.push_back("-passport-tuning=" + TuningFile.str());
    Expected<Output> Code = Own.run(Manager::Legacy, M.Path);
    return Code ? writeFile(getObject(Chosen[I], IsTuned), Code->Out)
                : Code.takeError();
  };
  if (Error E = runInParallel("", Chosen.size(), Jobs, Compile))
    return E;
  std::vector<std::string> Objects;
  for (size_t I : seq(Modules.size()))
    Objects.push_back(getObject(I, IsTuned && is_contained(Chosen, I)));
  return link(W, Objects, Work->getPath("program"), Compiler.Tools);
}

Expected<std::vector<std::string>> LinkedProgram::buildStock() {
  if (Error E = WorkFolder::open("").moveInto(Work))
    return E;
  if (Modules.empty()) {
    Expected<std::vector<std::string>> Files =
        makeBitcode(W, Profiled, Compiler.Tools, *Work);
    if (!Files)
      return Files;
    for (const std::string &File : *Files)
      Modules.push_back({File, {}});
    Command = W.Arguments;
    Recipe = Command;
    Command.insert(Command.begin(), Work->getPath("program"));
  } else {
    Command = {"/usr/bin/env", "PROGRAM=" + Work->getPath("program"), "/bin/sh",
               "-c", ShellCommand};
    Recipe = {ShellCommand};
  }
  append_range(Recipe, concat<const std::string>(
                           Compiler.Flags, Compiler.Plugins, W.LinkFlags));
  if (Error E = build(to_vector(seq(Modules.size())), ""))
    return E;
  auto Paths = map_range(Modules, std::mem_fn(&ModuleFile::Path));
  return std::vector<std::string>(Paths.begin(), Paths.end());
}

Expected<std::string> LinkedProgram::rebuild(StringRef TuningFile,
                                             ArrayRef<size_t> Changed) {
  return toString(build(Changed, TuningFile));
}

/// The user's flags come later, and so win.
static Llc asClang(Llc Compiler) {
  Compiler.Tools = makeAbsolute(Compiler.Tools);
  Compiler.Flags.insert(Compiler.Flags.begin(), std::begin(WorkloadFlags),
                        std::end(WorkloadFlags));
  return Compiler;
}

std::unique_ptr<Program> passport::makeProgram(const Workload &W,
                                               ArrayRef<std::string> Arguments,
                                               bool Profiled, Llc Compiler,
                                               unsigned Jobs) {
  Workload Own = W;
  Own.Arguments = Arguments;
  auto Made =
      std::make_unique<LinkedProgram>(Own, asClang(std::move(Compiler)), Jobs);
  Made->Name = W.Name;
  Made->Folder = W.Folder;
  Made->Profiled = Profiled;
  return Made;
}

Expected<std::unique_ptr<Program>>
passport::makeProgram(ArrayRef<std::string> Paths,
                      ArrayRef<std::string> LinkFlags, StringRef Run,
                      Llc Compiler, unsigned Jobs) {
  Workload W;
  W.Sources = Paths;
  W.LinkFlags = LinkFlags;
  auto Made =
      std::make_unique<LinkedProgram>(W, asClang(std::move(Compiler)), Jobs);
  for (const std::string &Path : Paths) {
    if (sys::fs::exists(CorpusDescription::getPath(Path)))
      return fileError(Path, "a corpus does not say how it is linked; tune its "
                             "build with --build");
    Expected<std::vector<ModuleFile>> Some = findModules(Path);
    if (!Some)
      return Some.takeError();
    append_range(Made->Modules, *Some);
  }
  Made->ShellCommand = Run;
  return Made;
}
