// The port is written to a copy of the files that it changes, and of the
// backend's folder. The compiler finds that copy before the tree.

#include "Porter/Prove/BackendProof.h"
#include "Process/Parallel.h"
#include "Support/Files.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace passport;
using namespace passport::porter;
namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

/// CMake keeps a library's objects in CMakeFiles/NAME.dir.
static StringRef libraryOf(StringRef Object) {
  return Object.split(".dir/").first;
}

Error BackendProof::buildLlc(const WorkFolder &Work) const {
  Expected<CompileFlags> OfMachine = Flags.find(SourcePath);
  if (!OfMachine)
    return OfMachine.takeError();
  if (!Build.holds(OfMachine->Object))
    return createStringError("the build's llc must have the backend in a "
                             "static library, for a proof to link it again");
  std::string Folder = resolvePath(path::parent_path(SourcePath));
  std::map<std::string, std::string> Texts;
  std::error_code EC;
  for (fs::recursive_directory_iterator Entry(Folder, EC), End;
       !EC && Entry != End; Entry.increment(EC))
    if (fs::is_regular_file(Entry->path()))
      if (Error E = readFile(Entry->path()).moveInto(Texts[Entry->path()]))
        return E;
  for (const TextFile &File : Changed)
    Texts[File.Path] = File.getBytes();

  std::string Copy = Work.getPath("tree");
  const std::string Includes[] = {"-I" + Copy + Folder,
                                  "-I" + Copy + Root.str() + "/include"};
  std::vector<std::vector<std::string>> Commands;
  std::vector<std::string> Objects, Replaced;
  for (const auto &[Path, Text] : Texts) {
    if (Error E = fileError(
            Copy, fs::create_directories(path::parent_path(Copy + Path))))
      return E;
    if (Error E = writeFile(Copy + Path, Text))
      return E;
    // Only passes' own classes change shape, so other objects stay good.
    std::optional<CompileFlags> How = expectedToOptional(Flags.find(Path));
    bool IsChanged =
        is_contained(map_range(Changed, std::mem_fn(&TextFile::Path)), Path);
    if (!How ||
        !(IsChanged ? Build.holds(How->Object) || Build.names(How->Object)
                    : libraryOf(How->Object) == libraryOf(OfMachine->Object)))
      continue;
    Objects.push_back(Copy + Path + ".o");
    Replaced.push_back(How->Object);
    std::vector<std::string> &Command =
        Commands.emplace_back(enter(How->Folder));
    // A launcher, such as ccache, may come before the compiler.
    auto Options =
        find_if(How->AsBuilt, [](StringRef W) { return W.starts_with('-'); });
    Command.insert(Command.end(), How->AsBuilt.begin(), Options);
    append_range(Command, Includes);
    Command.insert(Command.end(), Options, How->AsBuilt.end());
    append_values(Command, "-idirafter", path::parent_path(Path).str(), "-w",
                  "-g0", "-c", Copy + Path, "-o", Objects.back());
  }
  auto Compile = [&](size_t I) -> Error {
    Expected<Output> Said = execute(Commands[I]);
    if (!Said || !Said->Status)
      return Said.takeError();
    return createStringError("the build's compiler refuses the port: " +
                             Said->getHeadline());
  };
  if (Error E = runStage("building", Commands.size(), Jobs, Compile))
    return E;
  return Build.link(Objects, Work.getPath("llc"), Replaced);
}
