#include "Corpus/Corpus.h"
#include "Process/Clang.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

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

Expected<CorpusDescription> CorpusDescription::read(StringRef Folder) {
  std::string Path = getPath(Folder);
  Expected<json::Value> Value = readJSON(Path);
  if (!Value)
    return Value.takeError();
  CorpusDescription D;
  json::Path::Root Root("description");
  json::ObjectMapper Mapper(*Value, Root);
  if (!Mapper || !Mapper.map("modules", D.Names) ||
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

Expected<Corpus> Corpus::read(StringRef Folder) {
  Expected<CorpusDescription> D = CorpusDescription::read(Folder);
  if (!D)
    return D.takeError();
  std::string Path = CorpusDescription::getPath(Folder);
  if (D->Names.empty())
    return fileError(Path, "no modules are listed");

  Corpus Result;
  std::string Root = makeAbsolute(Folder);
  for (const std::string &Name : D->Names) {
    CorpusModule &M = Result.Modules.emplace_back();
    std::string Stem = (Root + Twine('/') + Name).str();
    M.Name = Name;
    M.Project = StringRef(Name).split('/').first;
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
  }
  return Result;
}

std::vector<std::string>
CorpusModule::getClangArguments(StringRef Object) const {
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
  append_values(Arguments, "-o", Object.str());
  return Arguments;
}
