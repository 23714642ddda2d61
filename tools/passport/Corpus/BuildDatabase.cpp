#include "Corpus/BuildDatabase.h"
#include "Corpus/ClangSplitter.h"
#include "Support/Files.h"
#include "absl/strings/str_replace.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/DynamicLibrary.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace passport;

static Expected<std::vector<std::string>>
splitCommand(const std::string &Command) {
  std::string Self = sys::fs::getMainExecutable("", nullptr), Why;
  std::string Path =
      (sys::path::parent_path(Self) + "/../lib/passport/commands.so").str();
  auto Library = sys::DynamicLibrary::getPermanentLibrary(Path.c_str(), &Why);
  auto *Split = reinterpret_cast<decltype(&passportSplitCommand)>(
      Library.getAddressOfSymbol("passportSplitCommand"));
  if (!Split)
    return createStringError("its command cannot be read without clang's "
                             "library, so use 'passport build --save': " +
                             Why);
  std::vector<std::string> Words;
  // CMake leaves in the second dollar that it writes for make and ninja.
  Split(absl::StrReplaceAll(Command, {{"\\$$", "\\$"}}), Words, Why);
  if (!Why.empty())
    return createStringError(Why);
  return Words;
}

static Expected<BuildEntry> parseEntry(const json::Value &Value, StringRef Base,
                                       function_ref<bool(StringRef)> IsWanted) {
  BuildEntry E;
  std::optional<std::string> Command;
  std::optional<std::vector<std::string>> Arguments;
  json::Path::Root Root("entry");
  json::ObjectMapper Mapper(Value, Root);
  if (!Mapper || !Mapper.map("directory", E.Folder) ||
      !Mapper.map("file", E.File) || !Mapper.map("arguments", Arguments) ||
      !Mapper.map("command", Command))
    return Root.getError();
  if (!Command && !Arguments)
    return createStringError("it has no command or arguments");
  E.Folder = makeAbsolute(E.Folder, Base);
  SmallString<128> File(makeAbsolute(E.File, E.Folder));
  sys::path::remove_dots(File, /*remove_dot_dot=*/true);
  E.File = File.str();
  if (!IsWanted(E.File))
    return E;

  std::vector<std::string> Given = Arguments.value_or(E.Words);
  if (Given.empty())
    if (Error Failure = splitCommand(Command.value_or("")).moveInto(Given))
      return Failure;
  BumpPtrAllocator Memory;
  auto Words = to_vector(map_range(Given, std::mem_fn(&std::string::c_str)));
  // Clang's own database passes over a response file that it cannot read.
  if (Error Failure = cl::ExpansionContext(Memory, cl::TokenizeGNUCommandLine)
                          .setCurrentDir(E.Folder)
                          .expandResponseFiles(Words))
    return Failure;
  E.Words.assign(Words.begin(), Words.end());
  return E;
}

Expected<std::vector<BuildEntry>>
passport::readBuildDatabase(StringRef Path,
                            function_ref<bool(StringRef)> IsWanted) {
  Expected<json::Value> Database = readJSON(Path);
  if (!Database)
    return Database.takeError();
  const json::Array *List = Database->getAsArray();
  if (!List)
    return fileError(Path, "expected an array of entries");
  std::vector<BuildEntry> Entries;
  for (const json::Value &Value : *List)
    if (Error E = parseEntry(Value, sys::path::parent_path(Path), IsWanted)
                      .moveInto(Entries.emplace_back()))
      return fileError(Path, "entry " + Twine(Entries.size()) + ": " +
                                 toString(std::move(E)));
  return Entries;
}
