#include "Corpus/CorpusWriter.h"
#include "Corpus/Corpus.h"
#include "Process/Parallel.h"
#include "Support/Assert.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "Toolchain/CompileJob.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <sys/file.h>

using namespace llvm;
using namespace passport;
namespace fs = llvm::sys::fs;

/// LLVM's default mode would keep other users out, whatever the umask.
static std::error_code makeFolder(StringRef Path) {
  return fs::create_directories(Path, /*IgnoreExisting=*/true, fs::all_all);
}

static Error checkSources(ArrayRef<ModuleSource> Sources, bool HasThinLTO) {
  StringMap<StringRef> Origins;
  for (const ModuleSource &S : Sources) {
    if (Error E = checkModuleName(S.Name))
      return fileError(S.Origin, std::move(E));
    if (auto [First, IsNew] = Origins.try_emplace(S.Name, S.Origin); !IsNew)
      return fileError(S.Origin, "the module name " + quote(S.Name) +
                                     " is taken by " + quote(First->second));
    if (S.ThinLTOIndex.empty() == HasThinLTO)
      return fileError(S.Origin,
                       Twine("it has ") + (HasThinLTO ? "no" : "a") +
                           " ThinLTO index, unlike the corpus's other modules");
  }
  return Error::success();
}

/// Writes the module's files as \p Stem with each suffix.
static Error stage(const ModuleSource &Source, const std::string &Stem) {
  Expected<ModuleContents> Made = Source.Make();
  if (!Made)
    return Made.takeError();
  if (!Source.ThinLTOIndex.empty()) {
    // A reader replaces the path, but MLGO's needs the flag to be there.
    Made->Command.push_back("-fthinlto-index=" + Source.Name + ".thinlto.bc");
    if (std::error_code EC =
            fs::copy_file(Source.ThinLTOIndex, Stem + ".thinlto.bc"))
      return fileError(Source.ThinLTOIndex, "cannot copy it: " + EC.message());
  }
  if (Error E = writeFile(Stem + ".bc", Made->Bitcode))
    return E;
  return writeFile(Stem + ".cmd", join(Made->Command, StringRef("\0", 1)));
}

/// Finds what would stop the move of \p From, before anything has moved.
static Error prepareMove(StringRef From, StringRef To, bool MayReplace) {
  StringRef Parent = sys::path::parent_path(To);
  if (std::error_code EC = makeFolder(Parent))
    return fileError(Parent, EC);
  if (!fs::is_directory(Parent) || !fs::can_write(Parent))
    return fileError(Parent, "not a folder that can be written to");
  if (!fs::exists(To))
    return Error::success();
  if (Error E = checkFile(To))
    return E;
  if (MayReplace ||
      expectedToOptional(readFile(From)) == expectedToOptional(readFile(To)))
    return Error::success();
  return fileError(To,
                   "it would be overwritten, and is not part of the corpus");
}

static Expected<CorpusDescription> readForAdding(StringRef Folder) {
  std::string Path = CorpusDescription::getPath(Folder);
  if (!fs::exists(Path))
    return CorpusDescription();
  Expected<CorpusDescription> D = CorpusDescription::read(Folder);
  if (D && D->Override)
    return fileError(Path,
                     "its global_command_override would hide the new "
                     "commands; give this corpus as an input to a new one");
  return D;
}

Error passport::checkCorpusTakesModules(StringRef Folder) {
  Expected<CorpusDescription> D = readForAdding(Folder);
  if (!D)
    return D.takeError();
  if (D->HasThinLTO)
    return fileError(Folder, "its modules have ThinLTO indexes, and the new "
                             "ones need none; name another folder");
  std::string Full = makeAbsolute(Folder);
  StringRef Nearest = Full;
  while (!fs::exists(Nearest))
    Nearest = sys::path::parent_path(Nearest);
  if (!fs::is_directory(Nearest) || !fs::can_write(Nearest))
    return fileError(Nearest, "not a folder that can be written to");
  return Error::success();
}

static Expected<CorpusCounts> update(StringRef Folder, StringRef Staging,
                                     ArrayRef<ModuleSource> Sources,
                                     unsigned Jobs) {
  CorpusDescription D;
  if (Error E = readForAdding(Folder).moveInto(D))
    return E;
  if (D.Names.empty())
    D.HasThinLTO = !Sources.front().ThinLTOIndex.empty();
  if (Error E = checkSources(Sources, D.HasThinLTO))
    return E;

  auto StemOf = [&](size_t I) { return (Staging + "/" + Twine(I)).str(); };
  Crashes Skipped;
  if (Error E = runInParallel("adding", Sources.size(), Jobs, [&](size_t I) {
        return Skipped.skip(stage(Sources[I], StemOf(I)));
      }))
    return E;
  if (Error E = Skipped.report(Sources.size()))
    return E;

  SmallVector<StringRef> Suffixes = {".bc", ".cmd"};
  if (D.HasThinLTO)
    Suffixes.push_back(".thinlto.bc");
  std::vector<std::pair<std::string, std::string>> Moves;
  std::vector<std::string> Names = D.Names;
  size_t Written = 0;
  for (auto [I, S] : enumerate(Sources)) {
    if (!fs::exists(StemOf(I) + ".cmd"))
      continue;
    ++Written;
    bool Listed = binary_search(D.Names, S.Name);
    if (!Listed)
      Names.push_back(S.Name);
    for (StringRef Suffix : Suffixes) {
      auto &[From, To] = Moves.emplace_back(
          (StemOf(I) + Suffix).str(), (Folder + "/" + S.Name + Suffix).str());
      if (Error E = prepareMove(From, To, Listed))
        return E;
    }
  }
  for (const auto &[From, To] : Moves)
    if (std::error_code EC = fs::rename(From, To))
      return fileError(To, EC);

  sort(Names);
  D.Fields["has_thinlto"] = D.HasThinLTO;
  D.Fields["modules"] = Names;
  std::set<std::string> Projects(D.Projects.begin(), D.Projects.end());
  for (const ModuleSource &S : Sources)
    if (S.IsInNamedProject)
      Projects.emplace(StringRef(S.Name).split('/').first);
  if (!Projects.empty())
    D.Fields["projects"] = json::Array(Projects);
  if (Error E =
          writeFile(CorpusDescription::getPath(Folder),
                    formatv("{0:2}\n", json::Value(std::move(D.Fields))).str()))
    return E;
  return CorpusCounts{Written, Names.size()};
}

Expected<CorpusCounts> passport::addToCorpus(StringRef Folder,
                                             ArrayRef<ModuleSource> Sources,
                                             unsigned Jobs) {
  PASSPORT_ASSERT(!Sources.empty() && "MLGO refuses an empty corpus");
  bool IsNew = !fs::exists(Folder);
  if (std::error_code EC = makeFolder(Folder))
    return fileError(Folder, EC);
  // Two runs at once would each leave the other's modules out. LLVM's locks
  // need a file to write to, which would stay in the corpus.
  int Lock = -1;
  if (std::error_code EC = fs::openFileForRead(Folder, Lock))
    return fileError(Folder, EC);
  ::flock(Lock, LOCK_EX);

  // A run that was killed leaves this folder behind.
  std::string Staging = (Folder + "/.passport-partial").str();
  (void)fs::remove_directories(Staging);
  scope_exit Tidy([&] {
    (void)fs::remove_directories(Staging);
    if (IsNew)
      (void)fs::remove(Folder); // Only if it is still empty.
    (void)fs::closeFile(Lock);
  });
  if (std::error_code EC = makeFolder(Staging))
    return fileError(Folder, EC);
  return update(Folder, Staging, Sources, Jobs);
}
