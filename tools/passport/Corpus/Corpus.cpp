#include "Corpus/Corpus.h"
#include "Corpus/Clang.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
using namespace passport;

Error passport::checkModuleName(StringRef Name) {
  auto Refuse = [&](StringRef Why) {
    return createStringError("the module name " + quote(Name) + " " + Why);
  };
  if (Name.starts_with('/') || is_contained(split(Name, '/'), ".."))
    return Refuse("leads out of the corpus");
  if (Name.empty() || Name.ends_with('/') || Name.contains('\0'))
    return Refuse("is not a file's name");
  if (Name.ends_with(".thinlto"))
    return Refuse("is that of a ThinLTO index");
  return json::isUTF8(Name) ? Error::success() : Refuse("is not UTF-8");
}

std::string CorpusDescription::getPath(StringRef Folder) {
  return (Folder.rtrim('/') + "/corpus_description.json").str();
}

bool CorpusDescription::isIn(StringRef Folder) {
  return sys::fs::exists(getPath(Folder));
}

Expected<CorpusDescription> CorpusDescription::read(StringRef Folder) {
  std::string Path = getPath(Folder);
  Expected<json::Value> Value = readJSON(Path);
  if (!Value)
    return Value.takeError();
  CorpusDescription D;
  json::Path::Root Root("description");
  json::ObjectMapper Mapper(*Value, Root);
  if (!Mapper || !Mapper.map("modules", D.Names) ||
      !Mapper.mapOptional("projects", D.Projects) ||
      !Mapper.map("has_thinlto", D.HasThinLTO) ||
      !Mapper.map("global_command_override", D.Override))
    return fileError(Path, Root.getError());
  D.Fields = std::move(*Value->getAsObject());

  for (std::string &Name : D.Names) {
    if (Error E = checkModuleName(Name))
      return fileError(Path, std::move(E));
    SmallString<128> Plain(Name);
    sys::path::remove_dots(Plain);
    Name = Plain.str();
  }
  sort(D.Names);
  if (auto Twice = adjacent_find(D.Names); Twice != D.Names.end())
    return fileError(Path, "the module " + quote(*Twice) + " is listed twice");
  return D;
}

/// MLGO passes an override, though not a .cmd, through Python's str.format.
static Expected<std::vector<std::string>> fillIn(ArrayRef<std::string> Override,
                                                 const CorpusModule &M) {
  if (is_contained(Override, "<UNSPECIFIED>"))
    return createStringError("global_command_override is not filled in; put "
                             "clang's flags there, such as [\"-c\", \"-O2\"]");
  std::vector<std::string> Command;
  for (StringRef Flag : Override) {
    std::string &Word = Command.emplace_back();
    for (StringRef Rest = Flag; !Rest.empty();) {
      if (Rest.consume_front("{context.module_full_path}")) {
        Word += M.Bitcode;
      } else if (Rest.consume_front("{context.thinlto_full_path}")) {
        Word += M.ThinLTOIndex;
      } else {
        StringRef Next = Rest.take_front();
        Rest = Rest.drop_front();
        if ((Next == "{" || Next == "}") && !Rest.consume_front(Next))
          return createStringError("global_command_override has a brace that "
                                   "is not doubled, in " +
                                   quote(Flag));
        Word += Next;
      }
    }
  }
  return Command;
}

static Expected<std::vector<std::string>> readCommand(StringRef Path,
                                                      bool HasThinLTO) {
  Expected<std::string> Text = readText(Path);
  if (!Text)
    return Text.takeError();
  // The section that clang embeds ends with a NUL, and editors add a line end.
  std::vector<std::string> Command;
  for (StringRef Word : split(StringRef(*Text).rtrim({"\0\r\n", 3}), '\0'))
    Command.push_back(Word.str());
  if (Command.empty() || Command.front() != "-cc1")
    return fileError(Path,
                     "expected -cc1 and its arguments, separated by NULs");
  bool NamesIndex = any_of(Command, [](StringRef Word) {
    return Word.starts_with("-fthinlto-index=");
  });
  if (NamesIndex != HasThinLTO)
    return fileError(Path, HasThinLTO
                               ? "no -fthinlto-index=, but has_thinlto is true"
                               : "-fthinlto-index=, but has_thinlto is false");
  return Command;
}

/// A command's paths start from a build folder that MLGO does not record.
static void findProfiles(std::vector<std::string> &Command, StringRef Root,
                         std::set<std::string> &Lost) {
  SmallVector<std::string> Bases = {"", Root.str()};
  for (StringRef Word : Command)
    if (Word.consume_front("-fdebug-compilation-dir="))
      Bases.push_back(Word.str());
  std::vector<std::string> Kept;
  bool IsAnyLost = false;
  for (StringRef Word : Command) {
    auto [Flag, Path] = Word.split('=');
    if (!is_contained({"-fprofile-instrument-use-path", "-fprofile-sample-use",
                       "-fprofile-remapping-file", "-fmemory-profile-use",
                       "-fprofile-list"},
                      Flag)) {
      Kept.push_back(Word.str());
    } else if (const auto *Base =
                   find_if(Bases,
                           [Path = Path](StringRef Each) {
                             return sys::fs::exists(makeAbsolute(Path, Each));
                           });
               Base != Bases.end()) {
      Kept.push_back((Flag + "=" + makeAbsolute(Path, *Base)).str());
    } else {
      Lost.emplace(Path);
      IsAnyLost |= Flag == "-fprofile-instrument-use-path";
    }
  }
  Command = IsAnyLost ? dropFlags(Kept, {"-fprofile-instrument-use="}) : Kept;
}

/// The length of the folders that all names start with. MLGO's corpora often
/// lie wholly under one, such as "obj".
static size_t measureSharedFolders(const CorpusDescription &D) {
  StringRef First = D.Names.front(), Last = D.Names.back();
  if (D.Names.size() == 1 || is_contained(D.Projects, First.split('/').first))
    return 0;
  // The names are sorted, so what these two share, all do.
  const char *Differs = mismatch(First, Last).first;
  return First.take_front(Differs - First.begin()).rfind('/') + 1;
}

Expected<Corpus> Corpus::open(StringRef Folder) {
  Expected<Corpus> Read = read(Folder);
  if (Read)
    for (const std::string &Path : Read->LostProfiles)
      WithColor::warning(errs(), "passport")
          << "compiling without the profile " << quote(Path)
          << ", which is not found from " << quote(Folder)
          << ", the current folder or the build's\n";
  return Read;
}

Expected<Corpus> Corpus::read(StringRef Folder) {
  Expected<CorpusDescription> D = CorpusDescription::read(Folder);
  if (!D)
    return D.takeError();
  std::string Path = CorpusDescription::getPath(Folder);
  if (D->Names.empty())
    return fileError(Path, "no modules are listed");

  Corpus Result;
  std::string Root = makeAbsolute(Folder);
  size_t Shared = measureSharedFolders(*D);
  for (const std::string &Name : D->Names) {
    CorpusModule &M = Result.Modules.emplace_back();
    std::string Stem = (Root + Twine('/') + Name).str();
    M.Name = Name;
    M.Project = StringRef(Name).drop_front(Shared).split('/').first;
    M.IsInNamedProject = is_contained(D->Projects, M.Project);
    M.Bitcode = Stem + ".bc";
    if (Error E = checkFile(M.Bitcode))
      return E;
    if (D->HasThinLTO) {
      M.ThinLTOIndex = Stem + ".thinlto.bc";
      if (Error E = checkFile(M.ThinLTOIndex))
        return E;
    }
    if (const auto &Override = D->Override) {
      if (Error E = fillIn(*Override, M).moveInto(M.Command))
        return fileError(Path, std::move(E));
    } else if (Error E = readCommand(Stem + ".cmd", D->HasThinLTO)
                             .moveInto(M.Command)) {
      return E;
    }
    findProfiles(M.Command, Root, Result.LostProfiles);
  }
  return Result;
}

CompileJob CorpusModule::getJob(const CompileJob &Llc) const {
  std::vector<std::string> Arguments =
      dropFlags(dropAdvice(dropOutputs(Command)),
                {"-fthinlto-index=", "--warning-suppression-mappings="});
  // Without this the driver would go on to link.
  if (!isFrontendCommand(Arguments) && !is_contained(Arguments, "-c"))
    Arguments.emplace_back("-c");
  append_values(Arguments, "-x", "ir", Bitcode);
  // The modules that this one imports from are not in the corpus.
  if (!ThinLTOIndex.empty())
    append_values(Arguments, "-fthinlto-index=" + ThinLTOIndex, "-mllvm",
                  "-thinlto-assume-merged");
  CompileJob Job{Llc.Tools, Llc.Options, /*IsClang=*/true, Arguments};
  Job.Label = quote(Bitcode);
  return Job;
}
