#include "Corpus/CompileCommands.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "absl/container/btree_set.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/StringSaver.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;
using namespace passport;
namespace path = llvm::sys::path;

namespace {

struct Entry {
  std::string File, Folder;
  std::vector<std::string> Words;

  bool operator<(const Entry &Other) const {
    return std::tie(File, Folder, Words) <
           std::tie(Other.File, Other.Folder, Other.Words);
  }
};

} // namespace

static Expected<Entry> parseEntry(const json::Value &Value, StringRef Base) {
  Entry E;
  std::string Command;
  json::Path::Root Root("entry");
  json::ObjectMapper Mapper(Value, Root);
  if (!Mapper || !Mapper.map("directory", E.Folder) ||
      !Mapper.map("file", E.File) ||
      !Mapper.mapOptional("arguments", E.Words) ||
      !Mapper.mapOptional("command", Command))
    return Root.getError();
  E.Folder = makeAbsolute(E.Folder, Base);
  SmallString<128> File(makeAbsolute(E.File, E.Folder));
  path::remove_dots(File, /*remove_dot_dot=*/true);
  E.File = File.str();

  BumpPtrAllocator Memory;
  StringSaver Saver(Memory);
  SmallVector<const char *> Words;
  for (const std::string &Word : E.Words)
    Words.push_back(Word.c_str());
  if (Words.empty())
    cl::TokenizeGNUCommandLine(Command, Saver, Words);
  if (Error Failure = cl::ExpansionContext(Memory, cl::TokenizeGNUCommandLine)
                          .setCurrentDir(E.Folder)
                          .expandResponseFiles(Words))
    return Failure;
  if (Words.empty())
    return createStringError("it has no command or arguments");
  E.Words = std::vector<std::string>(Words.begin(), Words.end());
  return E;
}

static bool compilesCOrCXX(const Entry &E) {
  return is_contained({".c", ".i", ".C", ".cc", ".cp", ".cpp", ".CPP", ".cxx",
                       ".c++", ".ii"},
                      path::extension(E.File)) &&
         none_of(E.Words, [](StringRef Word) {
           // Some tools record the driver's own -cc1 process as well.
           return is_contained({"-E", "-M", "-MM", "-fsyntax-only", "-cc1",
                                "c-header", "c++-header", "-xc-header",
                                "-xc++-header"},
                               Word);
         });
}

static bool usesLTO(ArrayRef<std::string> Flags) {
  for (StringRef Flag : reverse(Flags))
    if (Flag == "-fno-lto" || Flag.split('=').first == "-flto")
      return Flag != "-fno-lto";
  return false;
}

static bool isLauncher(StringRef Word) {
  return Word.contains('=') || is_contained({"ccache", "sccache", "buildcache",
                                             "distcc", "icecc", "env"},
                                            path::filename(Word));
}

/// The flags with which clang's driver stands in for the entry's compiler.
static std::vector<std::string> translate(ArrayRef<std::string> Words) {
  while (Words.size() > 1 && isLauncher(Words[0]) && Words[1][0] != '-')
    Words.consume_front();
  std::vector<std::string> Flags;
  StringRef Program = path::filename(Words.consume_front());
  if (Program.contains("++"))
    Flags.emplace_back("--driver-mode=g++");
  // As in aarch64-linux-gnu-gcc-12.
  StringRef Prefix = Program.rtrim("0123456789.-").rsplit('-').first;
  if (Triple(Prefix).getArch() != Triple::UnknownArch)
    Flags.push_back(("--target=" + Prefix).str());

  while (!Words.empty()) {
    StringRef Word = Words.consume_front();
    // CMake names the header too, and the build's clang may be another.
    if (Word == "-Xclang" && Words.size() >= 3 && Words[0] == "-include-pch")
      Words = Words.drop_front(3);
    // These would split the compile into several jobs, or end it early.
    else if (!is_contained({"--", "-S", "-emit-llvm", "-save-temps",
                            "--save-temps", "-fno-integrated-as",
                            "-no-integrated-as"},
                           Word.split('=').first))
      Flags.push_back(Word.str());
  }
  return dropFlags(Flags, {"-o"});
}

static Expected<ModuleContents>
compile(const Entry &E, const Clang &Compiler, ArrayRef<std::string> Extra,
        function_ref<void(const Twine &)> Note) {
  std::vector<std::string> Flags = translate(E.Words), Command;
  while (Command.empty()) {
    std::vector<std::string> All = Flags;
    append_range(All, Extra);
    append_values(All, "-fno-lto", "-fno-whole-program-vtables",
                  "-fembed-bitcode=off");
    Error Failure = Compiler.expand(All, E.File).moveInto(Command);
    if (!Failure)
      continue;
    // GCC has flags that clang lacks, and only the driver knows which.
    std::string Why = toString(std::move(Failure));
    std::string Flag =
        StringRef(Why).split('\'').second.split('\'').first.str();
    if (!StringRef(Why).contains("unknown argument") ||
        !is_contained(Flags, Flag))
      return fileError(E.File, Why);
    Note("left out " + quote(Flag) + ", which clang does not know");
    erase(Flags, Flag);
  }
  if (usesLTO(Flags) || usesLTO(Extra))
    Note("left out -flto: each file is optimised by itself");

  Command = dropAdvice(dropFlags(Command, {"-fembed-bitcode="}));
  std::vector<std::string> Frontend = Command;
  replace(Frontend, std::string("-emit-obj"), std::string("-emit-llvm-bc"));
  // The order of a value's uses shapes the code.
  append_values(Frontend, "-emit-llvm-uselists", "-o", "-");
  Expected<std::string> Bitcode = Compiler.run(Frontend);
  if (!Bitcode)
    return fileError(E.File, Bitcode.takeError());
  if (!is_contained(Command, "-emit-obj"))
    return fileError(E.File, "its command makes no object");

  // The corpus must outlive the build, so it names none of the build's files.
  Command = dropFlags(ArrayRef(Command).drop_back(3),
                      {"-ivfsoverlay", "-load",
                       "-fpass-plugin=", "-fprofile-instrument-use=",
                       "-fprofile-instrument-use-path="});
  Command.emplace_back("-disable-llvm-passes");
  return ModuleContents{std::move(*Bitcode), std::move(Command)};
}

Expected<std::vector<ModuleSource>>
passport::readCompileCommands(StringRef Build, const Clang &Compiler,
                              ArrayRef<std::string> Flags,
                              const std::function<void(const Twine &)> &Note) {
  SmallString<128> Path(Build);
  if (sys::fs::is_directory(Path))
    path::append(Path, "compile_commands.json");
  Expected<json::Value> Database = readJSON(Path);
  if (!Database)
    return Database.takeError();
  const json::Array *List = Database->getAsArray();
  if (!List)
    return fileError(Path, "expected an array of entries");

  // Sorted, so that names do not depend on the order in which a build ran.
  absl::btree_set<Entry> Entries;
  size_t Skipped = 0;
  for (auto [I, Value] : enumerate(*List)) {
    Expected<Entry> E = parseEntry(Value, path::parent_path(Path));
    if (!E)
      return fileError(Path, "entry " + Twine(I + 1) + ": " +
                                 toString(E.takeError()));
    if (compilesCOrCXX(*E))
      Entries.insert(std::move(*E));
    else
      ++Skipped;
  }
  if (Entries.empty())
    return fileError(Path, "no entry compiles C or C++");
  if (Skipped)
    Note("left out the entries that compile no C or C++: " + Twine(Skipped) +
         " of " + Twine(List->size()));

  // What the first and the last path share, all do.
  StringRef Root = Entries.begin()->File;
  do
    Root = Root.rsplit('/').first;
  while (!StringRef(Entries.rbegin()->File).starts_with(Root.str() + "/"));

  std::vector<ModuleSource> Sources;
  StringMap<unsigned> Uses;
  for (const Entry &E : Entries) {
    std::string Name = E.File.substr(Root.size() + 1);
    if (unsigned Use = ++Uses[Name]; Use > 1)
      Name += "." + std::to_string(Use);
    Sources.push_back({Name, E.File, "",
                       [E, Note, Extra = Flags.vec(),
                        There = Clang{makeAbsolute(Compiler.Path), E.Folder}] {
                         return compile(E, There, Extra, Note);
                       },
                       usesLTO(E.Words)});
  }
  return Sources;
}
