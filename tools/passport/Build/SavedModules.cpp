#include "Build/SavedModules.h"
#include "Corpus/Clang.h"
#include "Support/Files.h"
#include "absl/container/btree_set.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace passport;
using namespace passport::tool;

/// The source's path from the current folder, less any "..". So a later build
/// of a few files replaces just their modules.
static std::string nameModule(const BuildRecord &R) {
  // Full LTO makes one module for each program.
  StringRef File =
      R.Source == "ld-temp.o" && !R.Output.empty() ? R.Output : R.Source;
  SmallString<128> Path(makeAbsolute(File.empty() ? "module" : File, R.Folder));
  sys::path::remove_dots(Path, /*remove_dot_dot=*/true);
  std::string Here = makeAbsolute(".");
  StringRef Root = StringRef(Here).rtrim('/');
  while (!Path.starts_with(Root.str() + "/"))
    Root = Root.rsplit('/').first;
  std::string Name = Path.substr(Root.size() + 1).str();
  return Name.empty() || StringRef(Name).ends_with(".thinlto") ? Name + "_"
                                                               : Name;
}

std::vector<ModuleSource>
passport::tool::listSavedModules(ArrayRef<BuildRecord> Records,
                                 StringRef Folder) {
  absl::btree_set<
      std::tuple<std::string, std::vector<std::string>, std::string>>
      Sorted;
  for (const BuildRecord &R : Records)
    if (!R.Saved.empty())
      Sorted.emplace(nameModule(R), keepCodeGeneration(R.Command, R.Folder),
                     R.Saved);

  std::vector<ModuleSource> Sources;
  StringMap<unsigned> Uses;
  for (const auto &[Name, Command, File] : Sorted) {
    std::string Unique = Name, Path = (Folder + "/" + File).str();
    while (Uses[Unique])
      Unique = Name + "." + utostr(++Uses[Name]);
    Uses[Unique] = 1;
    Sources.push_back({Unique, Name, "",
                       [Path, Command = Command]() -> Expected<ModuleContents> {
                         Expected<std::string> Bitcode = readFile(Path);
                         if (!Bitcode)
                           return Bitcode.takeError();
                         return ModuleContents{std::move(*Bitcode), Command};
                       }});
  }
  return Sources;
}
